#pragma once

#include "base/timecode.hpp"
#include "nodes/perform/rows.hpp"

#include <vector>

namespace ghost::nodes::perform {

struct Cue {
    enum class When : std::uint8_t { go, follow, timed };

    double number;
    When when;
    double seconds; ///< After the cue before, or the position.
    std::string_view name;
};

/// What turns timecode into a position.
struct Origin {
    TimecodeRate rate = TimecodeRate::none;
    double offset = 0; ///< The time at position 0, in seconds.

    bool operator==(const Origin&) const = default;
};

/// The rows of a cue list, read.
class CueSheet {
public:
    /// Reads them again if anything has changed.
    void follow(const graph::View& rows, const Origin& origin);
    void complain() const { rows_.complain(); }

    /// The place of the last cue whose number is at most this, or -1.
    std::int64_t find(double number) const;
    /// The place in `timed` of the first cue that comes after this position.
    std::size_t after(double position) const;

    std::vector<Cue> cues;
    std::vector<std::int64_t> timed; ///< The places of those that have a position, which ascends.

private:
    Rows rows_;
    Origin origin_;
};

/// The seconds from midnight to a label. Throws Error if it is no timecode at that rate.
double time_of(std::string_view label, TimecodeRate rate);

/// What a cue.list tells its followers, as a spread of vec3. The first element is the cue that it is on, whether it has
/// jumped on this frame, and then the cue from which it has made up the past, or else the seconds that a stall has cut
/// from `delta`. Each further one is a cue that it has gone to on this frame, oldest first: its number, how many
/// seconds ago that was, and whether it fires.
struct CueNews {
    explicit CueNews(graph::In<graph::Vec3> wire) : wire_(wire) {}

    double current() const { return wire_[0].x; }
    bool jumped() const { return wire_[0].y != 0; }
    double base() const { return wire_[0].z; }
    double lost() const { return jumped() ? 0 : wire_[0].z; }
    std::size_t size() const { return wire_.size() - 1; }
    double number(std::size_t index) const { return wire_[index + 1].x; }
    double age(std::size_t index) const { return wire_[index + 1].y; }
    bool fires(std::size_t index) const { return wire_[index + 1].z != 0; }

    /// The age of a cue that was jumped to, by which all that it started is over.
    static constexpr double long_ago = 1e6;

private:
    graph::In<graph::Vec3> wire_;
};

} // namespace ghost::nodes::perform

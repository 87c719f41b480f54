#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace ghost::gpu {

/// What short passes took when they were last timed alone. A timestamp keeps the passes on either side of it from
/// overlapping, so those that are known to be short share one, and its time is divided by these.
class Estimates {
public:
    /// Names a pass from frame to frame. One that is always timed alone has `none`.
    using Key = std::uint32_t;
    static constexpr Key none = 0;

    struct Part {
        Key key;
        double ms;
    };

    void next_frame() { ++frame_; }
    /// False for a pass that is new or long, and every few seconds for any other.
    bool is_short(Key key) const {
        const Entry& entry = entries_[key % entries_.size()];
        return key != none && entry.key == key && frame_ < entry.until;
    }
    /// Divides the time between two timestamps among the passes that ran in it.
    void divide(double ms, std::span<Part> parts);

private:
    struct Entry {
        Key key = none;
        float ms = 0;
        std::uint64_t until = 0; ///< The frame on which it is to be timed alone again.
    };

    std::vector<Entry> entries_ = std::vector<Entry>(8192);
    std::uint64_t frame_ = 0;
};

} // namespace ghost::gpu

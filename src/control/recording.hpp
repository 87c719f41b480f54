#pragma once

#include "control/event.hpp"
#include "graph/frame.hpp"

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

/// The file of a recording: a line that names the format, then records, each with its length and a hash.
namespace ghost::control {

constexpr std::string_view recording_head = "ghostlight recording 1\n";

struct Record {
    // NOLINTNEXTLINE(performance-enum-size): it fills its place in a record that is copied as bytes
    enum class Kind : std::uint32_t {
        engine, ///< An engine has started, and counts from here.
        show,   ///< These four change the document, and hold what engine/message.hpp says.
        subpatch,
        patch,
        relink,
        edited, ///< The engine has taken in so many of those, in digits.
        frame,  ///< The clock, then the events. If the next has the same index, this one was lost in a crash.
    };

    Kind kind;
    std::string content;

    /// Appends a record to `bytes`.
    static void write(std::string& bytes, Kind kind, std::string_view content);
    static void write_frame(std::string& bytes, const graph::Frame& frame, const Events& events, const Events& streams);
    /// For a frame. These throw Error.
    graph::Frame clock() const;
    void read_events(Events& events) const;
};

class RecordingReader {
public:
    /// Throws Error if it is no recording.
    explicit RecordingReader(const std::filesystem::path& file);

    /// Nothing at the end, or at a last record that was cut short. Throws Error if the file is damaged before that.
    std::optional<Record> next();

private:
    std::filesystem::path file_;
    std::ifstream stream_;
    std::uintmax_t left_ = 0;
};

} // namespace ghost::control

#pragma once

#include "base/size.hpp"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

/// `ghostlight test`. docs/scenarios.md describes the files.
namespace ghost::cli::scenario {

constexpr std::int64_t most_frames = 1'000'000'000;

/// A step or an invariant: one use of a command, and what must come of it. Values are JSON as it was written, and
/// empty if absent.
struct Step {
    enum class Kind : std::uint8_t { command, pulse, pin, pixel, image, error, no_error };

    Kind kind = Kind::command;
    std::string name; ///< Such as "step 3".
    std::uint32_t line = 0;
    std::int64_t frame = 0;
    std::int64_t last_frame = most_frames; ///< Of an invariant.
    bool reads = true;                     ///< It looks at its frame, which must therefore have run.

    std::string command;
    std::string arguments = "{}";
    std::string subject; ///< The pin or node, or nothing for the output.

    std::optional<std::string> refusal; ///< Part of the reason for which the command must be refused.
    std::string contains;               ///< Part of a node's error.
    std::string equals;
    std::string min;
    std::string max;
    std::optional<std::int64_t> count;
    double tolerance = 0;
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    bool alpha = false;
    std::filesystem::path reference;
    double outliers = 0; ///< The share of pixels that may be beyond the tolerance.
};

struct Scenario {
    std::filesystem::path file;
    std::filesystem::path show_file; ///< The scenario's own, if the show is inline.
    std::string show_text;
    std::optional<Size> size;
    std::int64_t frames = 1;
    double timeout = 30;         ///< Seconds, for each frame and each command.
    bool traced = false;         ///< Its physics must be the same as in another run:
    std::filesystem::path trace; ///< that in this file, or else a second one.
    std::vector<std::string> allowed_errors;
    std::vector<Step> steps; ///< In the order of their frames.
    std::vector<Step> invariants;
};

/// Throws show::Unreadable, or Error if a file cannot be read.
Scenario read_scenario(const std::filesystem::path& file);

} // namespace ghost::cli::scenario

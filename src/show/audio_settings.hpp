#pragma once

#include <string>
#include <string_view>

namespace ghost::show {

struct Settings;

/// "audio" in a show.
struct AudioSettings {
    std::string output; ///< Part of a device's name, or empty for the default.
    double latency_ms = 40;
    double delay_ms = 0;
};

/// Takes one member of it. Returns what is wrong with the value, if anything is, and then leaves the setting as it was.
std::string read_audio(std::string_view key, std::string_view value, Settings& settings);

} // namespace ghost::show

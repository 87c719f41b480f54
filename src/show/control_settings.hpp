#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ghost::show {

/// A show's "osc".
struct ControlSettings {
    std::string osc_bind = "127.0.0.1"; ///< In numbers.
    std::uint16_t osc_port = 9000;      ///< 0 if the show does not listen, because a setting is wrong.

    /// Takes one member of "osc", as JSON, and returns what is wrong with it, if anything is.
    std::string read(std::string_view key, std::string_view value);
};

} // namespace ghost::show

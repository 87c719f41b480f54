#pragma once

#include <fmt/base.h>

#include <cstdint>

/// Lines for standard error. A thread of the log's own writes them, so a stalled terminal never stalls the caller.
namespace ghost::log {

enum class Level : std::uint8_t { info, warning, error };

void write(Level level, fmt::string_view format, fmt::format_args arguments);

template <typename... Arguments>
void info(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    write(Level::info, format, fmt::make_format_args(arguments...));
}

template <typename... Arguments>
void warning(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    write(Level::warning, format, fmt::make_format_args(arguments...));
}

template <typename... Arguments>
void error(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    write(Level::error, format, fmt::make_format_args(arguments...));
}

} // namespace ghost::log

#pragma once

#include <fmt/base.h>

#include <stdexcept>

namespace ghost {

/// A failure that can be survived. Its message is written for the user: what is wrong, where, and what would fix it.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

[[noreturn]] void throw_error(fmt::string_view format, fmt::format_args arguments, bool with_errno);

template <typename... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    throw_error(format, fmt::make_format_args(arguments...), false);
}

/// As `fail`, with the system's reason for the last failed call after a colon.
template <typename... Arguments>
[[noreturn]] void fail_errno(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    throw_error(format, fmt::make_format_args(arguments...), true);
}

} // namespace ghost

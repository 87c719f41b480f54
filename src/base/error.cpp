#include "base/error.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>

namespace ghost {

void throw_error(fmt::string_view format, fmt::format_args arguments, bool with_errno) {
    const int code = errno;
    std::string message = fmt::vformat(format, arguments);
    if (with_errno) {
        message += ": " + std::generic_category().message(code);
    }
    throw Error(message);
}

} // namespace ghost

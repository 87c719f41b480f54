#pragma once

#include "shader/compiler.hpp"

#include <string>
#include <string_view>

/// What the compiler and its sandbox say to each other over a Channel: one reply to each request.
namespace ghost::shader::protocol {

/// A reply's first byte. SPIR-V or the compiler's messages follow.
constexpr char compiled = 'S';
constexpr char refused = 'E';

/// The sandbox's exit code when it reaches its memory limit.
constexpr int out_of_memory = 3;

inline std::string encode(const Source& source) {
    return static_cast<char>(source.dialect) + source.name + '\0' + source.text;
}

inline Source decode(std::string_view request) {
    const std::size_t name_end = request.find('\0', 1);
    return {.text = std::string(request.substr(name_end + 1)),
            .name = std::string(request.substr(1, name_end - 1)),
            .dialect = static_cast<Dialect>(request.at(0))};
}

} // namespace ghost::shader::protocol

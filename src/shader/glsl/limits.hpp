#pragma once

#include <cstddef>

/// What the GLSL dialects refuse beyond. docs/dialects.md states these.
namespace ghost::shader::glsl::limits {

constexpr std::size_t tokens = 4'000'000; ///< Of one file, and of all that one stage's macros make.
constexpr std::size_t nesting = 256;      ///< Of includes, of macros' arguments, and of brackets in JSON or an #if.
constexpr std::size_t passes = 256;

} // namespace ghost::shader::glsl::limits

#pragma once

#include "shader/glsl/glslang.hpp"
#include "shader/glsl/token.hpp"

#include <set>

namespace ghost::shader::glsl {

/// The host's sampler2D whose shape the dialect does not state. It becomes a cube or a volume if it is read as one.
constexpr std::string_view any_sampler = "ghost_sampler";

/// Compiles rewritten tokens. What only types can tell is mended as the compiler finds it: a call that means a
/// built-in function after all, a constant that is not one, a default that is only prose, and `any_sampler`. Throws
/// Error, at the user's own places, for the rest.
Spirv compile_with_repairs(Tokens tokens, Stage stage, const std::set<std::string>& extensions, const Sources& sources);

} // namespace ghost::shader::glsl

#pragma once

#include "shader/glsl/glslang.hpp"
#include "shader/glsl/token.hpp"

#include <map>

namespace ghost::shader::glsl {

/// Something that a host declares for a shader. It is put first, but only if the shader or another supply mentions
/// it, and the shader has no global variable of that name.
struct Supply {
    std::string name;
    std::string text; ///< May use the supplies listed before it.
    Place place;      ///< Where to report a mistake in it.
};

/// What surrounds one stage of a shader in its dialect.
struct Host {
    Stage stage = Stage::fragment;
    /// After those that every dialect has, among them `ghost_uv` and `ghost_size`.
    std::vector<Supply> supplies;
    std::string entry = "main"; ///< The shader's function to call.
    /// The locations of the vertex stage's outputs, if there is such a stage.
    std::optional<std::map<std::string, std::uint32_t>> varyings;
};

/// Puts the supplies that the tokens need before them. Names such as gl_FragColor become the host's variables.
void add_supplies(Tokens& tokens, const Host& host);

} // namespace ghost::shader::glsl

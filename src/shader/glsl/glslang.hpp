#pragma once

#include "shader/effect.hpp"

namespace ghost::shader::glsl {

enum class Stage : std::uint8_t { vertex, fragment, compute };

/// The block that holds a lenient compile's loose uniforms.
constexpr std::string_view loose_block = "ghost_loose";

struct Compiled {
    Spirv words; ///< Empty if the text is refused.
    std::string log;
};

/// GLSL 4.60 for Vulkan 1.3. If `lenient`, uniforms may be loose, nothing needs a binding or a location, and the log
/// goes on past the first error. #include is refused, so the text cannot read files.
Compiled run_glslang(const std::string& text, const std::string& name, Stage stage, bool lenient);

} // namespace ghost::shader::glsl

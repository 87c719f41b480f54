#pragma once

#include "shader/glsl/assembly.hpp"

/// What Shadertoy gives a shader, whether that comes as an export or as text.
namespace ghost::shader::glsl {

/// Adds its uniforms. `samplers` are the types of the four channels.
void supply_shadertoy(Host& host, Meanings& meanings, const std::array<std::string_view, 4>& samplers);

/// Adds a function that calls `mainImage`, and makes it the entry.
void call_main_image(Preprocessor& preprocessor, Host& host);

/// Whether the path is named as Shadertoy names its own pictures.
bool is_shadertoy_picture(std::string_view path);

/// Makes the texture fall back on the noise that is most like the Shadertoy picture or volume at `path`.
void fall_back_on_noise(Texture& texture, std::string_view path);

} // namespace ghost::shader::glsl

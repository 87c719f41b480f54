#pragma once

#include "shader/glsl/token.hpp"

namespace ghost::shader::glsl {

/// The value of an #if's expression, once its macros are expanded. Names count as 0. Throws Error at `place`.
bool holds(Run expression, const Sources& sources, Place place);

} // namespace ghost::shader::glsl

#pragma once

#include "shader/effect.hpp"
#include "shader/files.hpp"

namespace ghost::shader::glsl {

/// A shader in any dialect of GLSL, which is told by the file's extension and content. Throws Error.
Effect translate(const File& file, Files& files);

} // namespace ghost::shader::glsl

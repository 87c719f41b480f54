#pragma once

#include "shader/compiler.hpp"
#include "shader/files.hpp"

/// What the sandbox does. Nothing else calls these, since a shader may crash or hang them. They throw Error.
namespace ghost::shader {

Spirv build(const Source& source);
Spirv build(const Linking& linking);

/// The front end of the file's dialect, the shared passes, validation, and the trial run.
Effect build(const File& file, Files& files, const Device& device);

} // namespace ghost::shader

#pragma once

#include "shader/effect.hpp"
#include "shader/files.hpp"

namespace ghost::shader::wgsl {

/// The effect of a WGSL module: its compute entries in order, and then its fragment entry. It is for the sandbox's one
/// thread. Throws Error as "file:line:column: message".
Effect translate(const File& file);

} // namespace ghost::shader::wgsl

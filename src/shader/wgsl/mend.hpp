#pragma once

#include "shader/spirv/module.hpp"

namespace ghost::shader::wgsl {

/// Makes naga's SPIR-V valid for Vulkan, starts workgroup memory at zero, and takes out the counter that naga adds to
/// each loop, since the shared passes bound loops for less. Throws Error if the workgroup memory is too large.
void mend(spirv::Module& module);

} // namespace ghost::shader::wgsl

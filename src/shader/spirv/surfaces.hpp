#pragma once

#include "shader/compiler.hpp"

namespace ghost::shader::spirv {

/// Puts hardened surface shaders into a kernel. It is for the sandbox, and its result is yet to be validated.
Spirv link_surfaces(const Spirv& kernel, std::span<const SurfaceCode> surfaces);

} // namespace ghost::shader::spirv

#pragma once

#include "shader/spirv/frame.hpp"

/// Fragment shaders as compute.
namespace ghost::shader::spirv {

bool discards(const Module& fragment);

/// Whether the fragment shader uses nothing that only the rasteriser has. `mips` says whether any texture is sampled
/// with mip levels.
bool can_be_compute(const Module& fragment, bool mips, std::uint32_t features);

/// `put` names the function of frame.comp that stores the colour.
void make_compute(Module& fragment, Frame& frame, bool mips, std::string_view put);

} // namespace ghost::shader::spirv

#pragma once

#include "shader/spirv/module.hpp"

/// Passes that give a meaning to what SPIR-V leaves undefined.
namespace ghost::shader::spirv {

/// Throws Error for what could reach outside the shader's own memory, or what the device lacks.
void refuse_unsafe(const Module& module, std::uint32_t features);

/// Clamps the index of every array and matrix that is reached through a pointer.
Spirv clamp_accesses(const Spirv& words);

/// Variables, outputs, `out` parameters and missing results are zero.
void start_at_zero(Module& module);

/// Clamps indices into vectors, divides by 1 in place of 0, and lets small whole powers take negative numbers.
void define_arithmetic(Module& module);

} // namespace ghost::shader::spirv

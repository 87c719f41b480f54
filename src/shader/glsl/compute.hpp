#pragma once

#include "shader/glsl/assembly.hpp"

namespace ghost::shader::glsl {

/// Adds the module as the effect's one pass, with what its comments say of sizes, lengths, threads and reads.
void add_compute_pass(Assembly& assembly, const Module& module, Meanings meanings);

} // namespace ghost::shader::glsl

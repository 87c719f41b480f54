#pragma once

#include "shader/spirv/module.hpp"

namespace ghost::shader::wgsl {

/// Gives a compute pass whose file does not state its threads those that its use of its ids suggests. The lengths of
/// the effect's storages must be known.
void guess_threads(EffectPass& pass, const Effect& effect);

} // namespace ghost::shader::wgsl

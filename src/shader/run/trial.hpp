#pragma once

#include "shader/compiler.hpp"

namespace ghost::gpu {
class Gpu;
} // namespace ghost::gpu

namespace ghost::shader {

/// What to load effects for, if they are to run on `gpu`. It asks for a trial run.
Device device_of(const gpu::Gpu& gpu);

/// Builds a hardened effect's pipelines and draws it once, small and under a deadline, on a device that the process
/// keeps for the next trial. It is for the sandbox. Throws Error if that fails, which being slow does not make it.
void run_trial(const Effect& effect, const Device& device, const std::string& name);
/// Only builds the pipeline of a kernel.
void run_trial(const Spirv& kernel, const Device& device);

} // namespace ghost::shader

#pragma once

#include <cstddef>
#include <cstdint>

/// A library that passes for libvulkan, with one device that can do anything and does nothing. It keeps the SPIR-V
/// that it is given, which is how a WebGPU library is made to serve as a compiler.
namespace ghost::gpu::stand_in {

/// Called with each shader module.
using Taker = void (*)(const std::uint32_t* words, std::size_t count);

} // namespace ghost::gpu::stand_in

extern "C" [[gnu::visibility("default")]] void ghostlight_take_shaders(ghost::gpu::stand_in::Taker taker);

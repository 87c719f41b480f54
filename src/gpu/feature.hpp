#pragma once

#include <cstdint>

namespace ghost::gpu {

/// What shaders may use only if Gpu::has it. GHOSTLIGHT_GPU_OFF takes these names.
enum class Feature : std::uint8_t {
    /// Derivatives and implicit levels of detail in a compute shader, over quads: SPV_KHR_compute_shader_derivatives
    /// with DerivativeGroupQuadsKHR. The workgroup's width and height must be even.
    compute_derivatives,
    shader_clock, ///< OpReadClockKHR at the scope of the device (clockRealtime2x32EXT).
    atomics64,    ///< On 64-bit integers in buffers.
    float16,      ///< With 16-bit integers, and both in uniform blocks and buffers.
    float64,
    ray_query, ///< Into the trees of gpu/accelerator.hpp.
};

/// `features` has bit `1 << f` for each Feature `f`.
constexpr bool has(std::uint32_t features, Feature feature) {
    return (features >> static_cast<std::uint8_t>(feature) & 1) != 0;
}

} // namespace ghost::gpu

#pragma once

#include "shader/effect.hpp"

namespace ghost::control {
struct Desk;
} // namespace ghost::control

namespace ghost::gpu {
class Gpu;
} // namespace ghost::gpu

namespace ghost::nodes {

/// What shaders get for the keyboard, and for audio that is not wired. Each is made on first use.
class DataTextures {
public:
    explicit DataTextures(gpu::Gpu& gpu) : gpu_(gpu) {}

    /// Null for what is transparent black.
    gpu::Image find(shader::Texture::Source source, const control::Desk& desk);

private:
    gpu::Image keyboard(const control::Desk& desk);
    /// A sound's texture in silence: each row is a spectrum at 0 or a waveform at a half.
    gpu::Image silence(gpu::Image& image, std::array<float, 2> levels);

    gpu::Gpu& gpu_;
    gpu::Image waveform_;
    gpu::Image spectrum_;
    gpu::Image audio_rows_;
    gpu::Image keyboard_;
    std::optional<std::array<std::uint64_t, 3>> keyboard_of_; ///< What its pixels depend on.
};

} // namespace ghost::nodes

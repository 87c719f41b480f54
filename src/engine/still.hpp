#pragma once

#include "base/time.hpp"
#include "gpu/readback.hpp"
#include "gpu/resources.hpp"

#include <vector>

namespace ghost {
class SharedMemory;
} // namespace ghost

namespace ghost::gpu {
class Gpu;
} // namespace ghost::gpu

namespace ghost::engine {

/// A small recent copy of the picture in the window, which the keeper paints when no engine can.
struct Still {
    static constexpr std::uint32_t longest_side = 480;

    Size picture; ///< Of the original.
    Size size;    ///< Empty if there is none yet.
    std::vector<std::byte> rgba8;

    /// These take the board's `still` part.
    static Still read(SharedMemory& memory);
    /// When an engine last handed the window a picture.
    static Clock::time_point presented_at(SharedMemory& memory);
};

/// The engine's side. It never waits for the GPU.
class StillWriter {
public:
    StillWriter(gpu::Gpu& gpu, SharedMemory& memory) : gpu_(gpu), memory_(memory) {}

    /// The window has been given the picture.
    void presented();
    /// The picture has changed, though the window may not be showing it.
    void outdate() { behind_ = true; }
    /// Before each submit.
    void update(gpu::Image picture);
    /// When `update` is needed if no frame comes first.
    Clock::time_point due() const;

private:
    void ask(gpu::Image picture);
    void publish(const gpu::Readback& pixels);

    gpu::Gpu& gpu_;
    SharedMemory& memory_;
    gpu::Image small_;
    gpu::Readback coming_;
    Size picture_size_;
    Clock::time_point next_;  ///< No copy is begun sooner.
    std::uint32_t epoch_ = 0; ///< Of the device that drew the picture.
    bool behind_ = false;     ///< The picture has changed since the last copy was begun.
};

} // namespace ghost::engine

#pragma once

#include "gpu/resources.hpp"

namespace ghost::gpu {

class Device;
class Gpu;

/// Memory that another thread or process fills, and from which frames copy into images with no work for the frame
/// thread. Where the driver can, the GPU reads that very memory.
class Inlet {
public:
    /// Where an image's pixels lie in the memory.
    struct Rows {
        std::uint64_t offset = 0;
        std::uint32_t length = 0; ///< In pixels, from the start of one row to that of the next.
    };

    /// The present device, to hand to the thread that makes inlets. Throws DeviceLost.
    static const std::shared_ptr<Device>& device_of(Gpu& gpu);

    /// For any thread. `memory` is whole pages, and must outlive it.
    Inlet(std::shared_ptr<Device> device, std::span<std::byte> memory);
    ~Inlet();
    Inlet(const Inlet&) = delete;
    Inlet& operator=(const Inlet&) = delete;

    const Device* device() const;
    /// For any thread, after the memory has been filled and before it is sent.
    void filled();

    /// Records a copy that fills the image, and holds `keep` until the GPU has made it. Until then the inlet must last
    /// and its memory must not change.
    void send(Gpu& gpu, Rows rows, Image image, std::shared_ptr<void> keep) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace ghost::gpu

#pragma once

#include "gpu/vulkan/memory.hpp"

namespace ghost::gpu {

/// The memory through which one frame in flight sends bytes. It grows by whole blocks, so room once given never moves.
class Ring {
public:
    struct Room {
        std::span<std::byte> bytes;
        VkBuffer buffer; ///< Holds them at `offset`, for the GPU.
        std::uint64_t offset;
        VkDeviceAddress address; ///< Where shaders read them.
    };

    /// A mirrored ring keeps a copy in the device's own memory, so that shaders do not read across the bus.
    Ring(SharedDevice device, bool mirrored) : device_(std::move(device)), mirrored_(mirrored) {}

    /// At a multiple of `alignment` and of 64 bytes.
    Room take(std::uint64_t bytes, std::uint64_t turn, std::uint64_t alignment = 1);
    /// Records the copies to the mirror, and returns whether there were any.
    bool mirror(VkCommandBuffer commands) const;
    /// Makes all the room free, and releases idle blocks. The GPU must have finished with it.
    void reset(std::uint64_t turn);

private:
    struct Part {
        std::unique_ptr<Block> host;
        std::unique_ptr<Block> mirror;
        std::uint64_t used = 0;
    };

    SharedDevice device_;
    bool mirrored_;
    std::vector<Part> parts_; ///< Smallest first, so that a large one goes idle when the need for it has passed.
};

} // namespace ghost::gpu

#pragma once

#include "gpu/resources.hpp"
#include "gpu/vulkan/device.hpp"

VK_DEFINE_HANDLE(VmaAllocation)

namespace ghost::gpu {

/// What a Texture and a Block have in common.
struct Allocation {
    explicit Allocation(SharedDevice owner) : device(std::move(owner)) {}
    Allocation(const Allocation&) = delete;
    Allocation& operator=(const Allocation&) = delete;

    SharedDevice device;
    VmaAllocation memory = nullptr;
    std::uint64_t turn = 0;     ///< The last Recording::turn that used it.
    std::uint32_t resource = 0; ///< Its number in that turn.
};

/// Throws Error for a spec that the device cannot have, and OutOfMemory for one that is too large for it.
void check_spec(const Device& device, const ImageSpec& spec);

/// An image with its memory. From its first use it stays in the general layout.
struct Texture : Allocation {
    Texture(SharedDevice owner, const ImageSpec& wanted);
    ~Texture();

    VkImageView write_view() const { return first_level.get() != nullptr ? first_level.get() : view.get(); }
    VkImageView target_view(std::uint32_t face) const { return spec.cube ? faces[face].get() : write_view(); }
    /// A cube's faces are layers, and are not part of its extent.
    VkExtent3D extent() const { return {spec.size.width, spec.size.height, spec.cube ? 1 : spec.depth}; }
    VkImageSubresourceRange whole() const;
    VkImageSubresourceLayers level(std::uint32_t mip) const;

    ImageSpec spec;
    std::uint32_t levels;
    std::uint64_t id; ///< Never used again, unlike an address or a Vulkan handle.
    bool laid_out = false;
    VkImage image = nullptr;
    OwnedView view;
    OwnedView first_level;        ///< Only where `view` cannot be written.
    std::vector<OwnedView> faces; ///< Only of a cube that is a target.

private:
    void make_views();
};

enum class Place : std::uint8_t {
    device,
    upload,   ///< Mapped; the CPU writes it in order.
    download, ///< Mapped and cached; the CPU reads it.
};

/// A buffer with its memory.
struct Block : Allocation {
    Block(SharedDevice owner, std::uint64_t size, Place place);
    ~Block();

    std::uint64_t bytes;
    VkBuffer buffer = nullptr;
    VkDeviceAddress address = 0; ///< A multiple of 256.
    std::byte* mapped = nullptr;
};

/// At least `bytes`, and at most a quarter more, so that a size that creeps up seldom needs a new Block.
std::uint64_t with_headroom(std::uint64_t bytes);

} // namespace ghost::gpu

#include "gpu/vulkan/memory.hpp"

#include "base/limits.hpp"

#include <fmt/format.h>
#include <vma/vk_mem_alloc.h>

#include <algorithm>
#include <array>
#include <bit>

namespace ghost::gpu {
namespace {

struct FormatFacts {
    VkFormat format;
    std::uint32_t pixel_bytes;
};

FormatFacts facts(Format format) {
    constexpr std::array<FormatFacts, 7> all{{{VK_FORMAT_R16G16B16A16_SFLOAT, 8},
                                              {VK_FORMAT_R32G32B32A32_SFLOAT, 16},
                                              {VK_FORMAT_R8G8B8A8_UNORM, 4},
                                              {VK_FORMAT_R8G8B8A8_SRGB, 4},
                                              {VK_FORMAT_R16_SFLOAT, 2},
                                              {VK_FORMAT_R32_SFLOAT, 4},
                                              {VK_FORMAT_R16G16B16A16_UNORM, 8}}};
    return all[std::to_underlying(format)];
}

std::uint64_t megabytes(std::uint64_t bytes) { return bytes >> 20; }

void check_fits(const Device& device, std::uint64_t bytes) {
    if (bytes > device.adapter.largest_allocation) {
        throw OutOfMemory(fmt::format("out of GPU memory: {} MB is needed in one piece, and {} allows {} MB",
                                      megabytes(bytes), device.adapter.name,
                                      megabytes(device.adapter.largest_allocation)));
    }
    if (const std::uint64_t limit = device.settings.memory_limit; limit > 0 && device.memory_bytes() + bytes > limit) {
        throw OutOfMemory(fmt::format("out of GPU memory: {} MB more is needed, and GHOSTLIGHT_GPU_MEMORY_MB is {}",
                                      megabytes(bytes), megabytes(limit)));
    }
}

constinit std::atomic<std::uint64_t> texture_count = 0;

} // namespace

std::uint32_t ImageSpec::pixel_bytes() const { return facts(format).pixel_bytes; }

bool shaders_can_write(const ImageSpec& spec) {
    return spec.format != Format::rgba8_srgb && spec.format != Format::rgba16 && spec.depth == 1;
}

void check_spec(const Device& device, const ImageSpec& spec) {
    const VkPhysicalDeviceLimits& most = device.adapter.properties.limits;
    const std::uint32_t longest =
        std::min(limits::image_side, spec.depth > 1 ? most.maxImageDimension3D : most.maxImageDimension2D);
    for (const std::uint32_t side : {spec.size.width, spec.size.height, spec.depth}) {
        if (side == 0 || side > longest) {
            fail("an image's sides must be from 1 to {} pixels, not {}", longest, side);
        }
    }
    // The allowances are for padding and for the mip levels.
    check_fits(device, spec.bytes() + (spec.bytes() / 16) + (spec.mips ? spec.bytes() / 2 : 0));
}

Texture::Texture(SharedDevice owner, const ImageSpec& wanted)
    : Allocation(std::move(owner)), spec(wanted),
      levels(spec.mips ? std::bit_width(std::max({spec.size.width, spec.size.height, spec.depth})) : 1),
      id(++texture_count) {
    check_spec(*device, spec);
    VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                           .imageType = spec.depth > 1 ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
                           .format = facts(spec.format).format,
                           .extent = {spec.size.width, spec.size.height, spec.depth},
                           .mipLevels = levels,
                           .arrayLayers = 1,
                           .samples = VK_SAMPLE_COUNT_1_BIT,
                           .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                    VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    if (shaders_can_write(spec)) {
        info.usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    }
    const VmaAllocationCreateInfo place{.usage = VMA_MEMORY_USAGE_AUTO,
                                        .requiredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    device->check(vmaCreateImage(device->allocator, &info, &place, &image, &memory, nullptr),
                  fmt::format("make a {}x{} image", spec.size.width, spec.size.height).c_str());

    VkImageViewCreateInfo view_info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                    .image = image,
                                    .viewType = spec.depth > 1 ? VK_IMAGE_VIEW_TYPE_3D : VK_IMAGE_VIEW_TYPE_2D,
                                    .format = info.format,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, levels, 0, 1}};
    try {
        view = {device, vkCreateImageView, view_info, "make a view of an image"};
        if (levels > 1) {
            view_info.subresourceRange.levelCount = 1;
            first_level = {device, vkCreateImageView, view_info, "make a view of an image"};
        }
    } catch (...) {
        vmaDestroyImage(device->allocator, image, memory);
        throw;
    }
}

Texture::~Texture() { vmaDestroyImage(device->allocator, image, memory); }

Block::Block(SharedDevice owner, std::uint64_t size, Place place) : Allocation(std::move(owner)), bytes(size) {
    check_fits(*device, bytes);
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = bytes,
                                  .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                           VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                           VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    VmaAllocationCreateInfo where{.usage = VMA_MEMORY_USAGE_AUTO, .requiredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    if (place != Place::device) {
        where.flags = VMA_ALLOCATION_CREATE_MAPPED_BIT;
        where.flags |= place == Place::upload ? VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT
                                              : VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT;
        where.usage = VMA_MEMORY_USAGE_AUTO_PREFER_HOST;
        where.requiredFlags = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    }
    VmaAllocationInfo made{};
    device->check(vmaCreateBufferWithAlignment(device->allocator, &info, &where, 256, &buffer, &memory, &made),
                  fmt::format("make a buffer of {} bytes", bytes).c_str());
    mapped = static_cast<std::byte*>(made.pMappedData);
    const VkBufferDeviceAddressInfo which{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer};
    address = vkGetBufferDeviceAddress(device->handle, &which);
}

Block::~Block() { vmaDestroyBuffer(device->allocator, buffer, memory); }

std::uint64_t with_headroom(std::uint64_t bytes) {
    const std::uint64_t step = std::max<std::uint64_t>(std::bit_floor(bytes) / 4, 256);
    return std::max(bytes, (bytes + step - 1) / step * step); // The sum wraps for a size that no device has.
}

} // namespace ghost::gpu

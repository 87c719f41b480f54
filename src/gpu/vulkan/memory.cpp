#include "gpu/vulkan/memory.hpp"

#include "base/limits.hpp"
#include "gpu/vulkan/formats.hpp"

#include <fmt/format.h>
#include <vma/vk_mem_alloc.h>

#include <algorithm>
#include <bit>

namespace ghost::gpu {
namespace {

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

bool is_volume(const ImageSpec& spec) { return spec.depth > 1 && !spec.cube; }

VkImageUsageFlags usage_of(const ImageSpec& spec) {
    VkImageUsageFlags usage =
        VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (shaders_can_write(spec.format)) {
        usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    }
    if (spec.target) {
        usage |= spec.format == Format::d32 ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                            : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    }
    return usage;
}

constinit std::atomic<std::uint64_t> texture_count = 0;

} // namespace

void check_spec(const Device& device, const ImageSpec& spec) {
    const VkPhysicalDeviceLimits& most = device.adapter.properties.limits;
    if (spec.cube && (spec.depth != 6 || spec.size.width != spec.size.height)) {
        fail("a cube must have six square faces");
    }
    if (is_volume(spec) && (spec.target || spec.format == Format::d32)) {
        fail("a volume can be neither a target nor a depth image");
    }
    if (is_compressed(spec.format) && !device.settings.compressed_images) {
        fail("{} cannot read compressed images, which HAP needs", device.adapter.name);
    }
    if (is_compressed(spec.format) && (spec.mips || spec.depth > 1)) {
        fail("a compressed image must be flat, and without mip levels");
    }
    if (spec.target) {
        check_drawable(device, spec.format);
    }
    const std::uint32_t flat = spec.cube ? most.maxImageDimensionCube : most.maxImageDimension2D;
    const std::uint32_t longest = std::min(limits::image_side, is_volume(spec) ? most.maxImageDimension3D : flat);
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
      levels(spec.mips ? std::bit_width(std::max({spec.size.width, spec.size.height, extent().depth})) : 1),
      id(++texture_count) {
    check_spec(*device, spec);
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .flags = spec.cube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
                                 .imageType = is_volume(spec) ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
                                 .format = vulkan_format(spec.format),
                                 .extent = extent(),
                                 .mipLevels = levels,
                                 .arrayLayers = whole().layerCount,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .usage = usage_of(spec)};
    const VmaAllocationCreateInfo place{.usage = VMA_MEMORY_USAGE_AUTO,
                                        .requiredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    device->check(vmaCreateImage(device->allocator, &info, &place, &image, &memory, nullptr),
                  fmt::format("make a {}x{} image", spec.size.width, spec.size.height).c_str());
    try {
        make_views();
    } catch (...) {
        vmaDestroyImage(device->allocator, image, memory);
        throw;
    }
}

void Texture::make_views() {
    const auto make = [&](VkImageViewType type, const VkImageSubresourceRange& range) {
        const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                         .image = image,
                                         .viewType = type,
                                         .format = vulkan_format(spec.format),
                                         .subresourceRange = range};
        return OwnedView(device, vkCreateImageView, info, "make a view of an image");
    };
    const VkImageViewType plain = is_volume(spec) ? VK_IMAGE_VIEW_TYPE_3D : VK_IMAGE_VIEW_TYPE_2D;
    VkImageSubresourceRange range = whole();
    view = make(spec.cube ? VK_IMAGE_VIEW_TYPE_CUBE : plain, range);
    range.levelCount = 1;
    if (levels > 1 || spec.cube) {
        first_level = make(spec.cube ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : plain, range);
    }
    for (std::uint32_t face = 0; spec.cube && spec.target && face < spec.depth; ++face) {
        faces.push_back(make(plain, {range.aspectMask, 0, 1, face, 1}));
    }
}

VkImageSubresourceRange Texture::whole() const {
    return {.aspectMask = spec.format == Format::d32 ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
            .levelCount = levels,
            .layerCount = spec.cube ? spec.depth : 1};
}

VkImageSubresourceLayers Texture::level(std::uint32_t mip) const {
    return {whole().aspectMask, mip, 0, whole().layerCount};
}

Texture::~Texture() { vmaDestroyImage(device->allocator, image, memory); }

Block::Block(SharedDevice owner, std::uint64_t size, Place place) : Allocation(std::move(owner)), bytes(size) {
    check_fits(*device, bytes);
    const VkBufferUsageFlags for_trees = device->settings.ray_query && place == Place::device
                                             ? VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
                                                   VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR
                                             : 0;
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = bytes,
                                  .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                           VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                           VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                           VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | for_trees};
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

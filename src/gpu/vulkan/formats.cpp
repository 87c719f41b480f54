#include "gpu/vulkan/formats.hpp"

#include <array>

namespace ghost::gpu {
namespace {

struct Facts {
    VkFormat format;
    std::uint32_t block_bytes;
    Number number = Number::real;
    std::uint32_t block_side = 1;
};

/// By Format.
constexpr auto facts = std::to_array<Facts>({
    {VK_FORMAT_R16G16B16A16_SFLOAT, 8},
    {VK_FORMAT_R32G32B32A32_SFLOAT, 16},
    {VK_FORMAT_R8G8B8A8_UNORM, 4},
    {VK_FORMAT_R8G8B8A8_SRGB, 4},
    {VK_FORMAT_R16_SFLOAT, 2},
    {VK_FORMAT_R32_SFLOAT, 4},
    {VK_FORMAT_R16G16B16A16_UNORM, 8},
    {VK_FORMAT_R16G16_SFLOAT, 4},
    {VK_FORMAT_R32G32_SFLOAT, 8},
    {VK_FORMAT_R8G8B8A8_SNORM, 4},
    {VK_FORMAT_R8_UNORM, 1},
    {VK_FORMAT_R8G8_UNORM, 2},
    {VK_FORMAT_R16_UNORM, 2},
    {VK_FORMAT_R16G16_UNORM, 4},
    {VK_FORMAT_BC1_RGB_UNORM_BLOCK, 8, Number::real, 4},
    {VK_FORMAT_BC3_UNORM_BLOCK, 16, Number::real, 4},
    {VK_FORMAT_BC4_UNORM_BLOCK, 8, Number::real, 4},
    {VK_FORMAT_BC6H_UFLOAT_BLOCK, 16, Number::real, 4},
    {VK_FORMAT_BC7_UNORM_BLOCK, 16, Number::real, 4},
    {VK_FORMAT_R32_UINT, 4, Number::natural},
    {VK_FORMAT_R32G32_UINT, 8, Number::natural},
    {VK_FORMAT_R32G32B32A32_UINT, 16, Number::natural},
    {VK_FORMAT_R16G16B16A16_UINT, 8, Number::natural},
    {VK_FORMAT_R8G8B8A8_UINT, 4, Number::natural},
    {VK_FORMAT_R32_SINT, 4, Number::integer},
    {VK_FORMAT_R32G32_SINT, 8, Number::integer},
    {VK_FORMAT_R32G32B32A32_SINT, 16, Number::integer},
    {VK_FORMAT_R16G16B16A16_SINT, 8, Number::integer},
    {VK_FORMAT_R8G8B8A8_SINT, 4, Number::integer},
    {VK_FORMAT_D32_SFLOAT, 4},
});
static_assert(facts.size() == std::to_underlying(Format::d32) + 1);

} // namespace

std::uint64_t ImageSpec::bytes() const {
    const Facts& of = facts[std::to_underlying(format)];
    const auto blocks = [&](std::uint64_t pixels) { return (pixels + of.block_side - 1) / of.block_side; };
    return blocks(size.width) * blocks(size.height) * depth * of.block_bytes;
}

VkFormat vulkan_format(Format format) { return facts[std::to_underlying(format)].format; }
Number number_in(Format format) { return facts[std::to_underlying(format)].number; }

bool is_compressed(Format format) { return facts[std::to_underlying(format)].block_side > 1; }

bool shaders_can_write(Format format) {
    return format != Format::rgba8_srgb && format != Format::rgba16 && format != Format::d32 &&
           (format < Format::r8 || format > Format::bc7);
}

void check_drawable(const Device& device, Format format) {
    VkFormatProperties properties{};
    vkGetPhysicalDeviceFormatProperties(device.adapter.handle, vulkan_format(format), &properties);
    if ((properties.optimalTilingFeatures &
         (VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)) == 0) {
        fail("{} cannot draw into an image of this format", device.adapter.name);
    }
}

} // namespace ghost::gpu

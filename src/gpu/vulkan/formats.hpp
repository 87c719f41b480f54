#pragma once

#include "gpu/resources.hpp"
#include "gpu/vulkan/device.hpp"

namespace ghost::gpu {

/// What a shader gets from an image.
enum class Number : std::uint8_t { real, natural, integer };

VkFormat vulkan_format(Format format);
Number number_in(Format format);
bool is_compressed(Format format);
bool shaders_can_write(Format format);
/// Throws Error if the rasteriser cannot draw into it.
void check_drawable(const Device& device, Format format);

} // namespace ghost::gpu

#pragma once

#include "gpu/vulkan/result.hpp"

#include <span>

namespace ghost::gpu {

/// One side of a barrier.
struct Scope {
    VkPipelineStageFlags2 stages = VK_PIPELINE_STAGE_2_NONE;
    VkAccessFlags2 accesses = VK_ACCESS_2_NONE;

    constexpr Scope operator|(Scope other) const { return {stages | other.stages, accesses | other.accesses}; }
};

constexpr Scope transfer_scope{VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT,
                               VK_ACCESS_2_TRANSFER_READ_BIT | VK_ACCESS_2_TRANSFER_WRITE_BIT};
constexpr Scope pass_scope{transfer_scope.stages | VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
                           transfer_scope.accesses | VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_WRITE_BIT |
                               VK_ACCESS_2_UNIFORM_READ_BIT};
// What some passes need besides.
constexpr Scope indirect_scope{VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT, VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT};
constexpr Scope draw_scope{VK_PIPELINE_STAGE_2_ALL_GRAPHICS_BIT,
                           indirect_scope.accesses | VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT |
                               VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT |
                               VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT};
constexpr Scope host_scope{VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT};

constexpr VkImageSubresourceRange whole_image{VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0, 1};

constexpr VkImageSubresourceLayers mip_level(std::uint32_t level) { return {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1}; }

inline VkImageMemoryBarrier2 transition(VkImage image, Scope before, Scope after, VkImageLayout from, VkImageLayout to,
                                        const VkImageSubresourceRange& range = whole_image) {
    return {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
            .srcStageMask = before.stages,
            .srcAccessMask = before.accesses,
            .dstStageMask = after.stages,
            .dstAccessMask = after.accesses,
            .oldLayout = from,
            .newLayout = to,
            .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
            .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
            .image = image,
            .subresourceRange = range};
}

inline void barrier(VkCommandBuffer commands, std::span<const VkImageMemoryBarrier2> images) {
    const VkDependencyInfo info{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                .imageMemoryBarrierCount = count_of(images),
                                .pImageMemoryBarriers = images.data()};
    vkCmdPipelineBarrier2(commands, &info);
}

/// For all memory.
inline void barrier(VkCommandBuffer commands, Scope before, Scope after) {
    const VkMemoryBarrier2 memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                                  .srcStageMask = before.stages,
                                  .srcAccessMask = before.accesses,
                                  .dstStageMask = after.stages,
                                  .dstAccessMask = after.accesses};
    const VkDependencyInfo info{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1, .pMemoryBarriers = &memory};
    vkCmdPipelineBarrier2(commands, &info);
}

} // namespace ghost::gpu

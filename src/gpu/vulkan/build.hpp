#pragma once

#include "gpu/vulkan/device.hpp"
#include "gpu/vulkan/recipe.hpp"

namespace ghost::gpu {

constexpr VkShaderStageFlags shader_stages(bool draws) {
    return draws ? VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_COMPUTE_BIT;
}

/// One set, and the push constants of a Pass.
OwnedPipelineLayout make_layout(const SharedDevice& device, VkDescriptorSetLayout set, bool draws);

OwnedPipeline build_pipeline(const SharedDevice& device, VkPipelineLayout layout, VkPipelineCache cache,
                             const Recipe& recipe);

/// A pipeline on one device.
struct Built {
    std::shared_ptr<const Recipe> recipe;
    OwnedSetLayout own_set;
    OwnedPipelineLayout own_layout;
    VkPipelineLayout layout = nullptr; ///< That one, or the tables'.
    OwnedPipeline pipeline;
};

} // namespace ghost::gpu

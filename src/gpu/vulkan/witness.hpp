#pragma once

#include "gpu/vulkan/recording.hpp"

namespace ghost::gpu {

/// Shows the validation layer what a dispatch or a draw touches.
///
/// The layer cannot follow bindless indices or device addresses, so by itself it would never see a hazard between two
/// dispatches. Under validation, each declared access is repeated as a dispatch of no workgroups with the resource in a
/// plain descriptor, and the layer checks the real barriers and the real aliasing against those.
class Witness {
public:
    explicit Witness(SharedDevice device);

    /// Disturbs the bound pipeline, descriptor set and push constants.
    void show(VkCommandBuffer commands, const Recording::Resource& resource, bool writes);

private:
    SharedDevice device_;
    PFN_vkCmdPushDescriptorSetKHR push_descriptor_;
    OwnedSampler sampler_;
    OwnedSetLayout set_layout_;
    OwnedPipelineLayout layout_;
    std::array<OwnedPipeline, 10> pipelines_; ///< By binding, each built on first use.
};

} // namespace ghost::gpu

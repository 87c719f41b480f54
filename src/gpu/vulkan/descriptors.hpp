#pragma once

#include "gpu/vulkan/build.hpp"
#include "gpu/vulkan/recording.hpp"

namespace ghost::gpu {

/// Throws Error if there are more of some kind than the device allows.
OwnedSetLayout make_set_layout(const SharedDevice& device, const Recipe& recipe);

/// The sets of one frame in flight, for pipelines that have descriptors of their own. It holds nothing until used.
class Descriptors {
public:
    explicit Descriptors(SharedDevice device) : device_(std::move(device)) {}

    /// The frame's transients must have been given their memory.
    VkDescriptorSet make_set(const Recording& recording, const work::Call& call);
    /// Frees the sets. The GPU must have finished with them.
    void reset();

private:
    VkDescriptorSet allocate(const Built& pipeline);
    VkSampler sampler(Sampling how);

    SharedDevice device_;
    std::vector<Owned<VkDescriptorPool, vkDestroyDescriptorPool>> pools_;
    std::size_t pools_used_ = 0;
    std::size_t room_ = 0;                                ///< Descriptors left in the last pool used.
    std::array<std::array<OwnedSampler, 3>, 3> samplers_; ///< By filter and wrap.
};

} // namespace ghost::gpu

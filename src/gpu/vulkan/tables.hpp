#pragma once

#include "gpu/vulkan/memory.hpp"

#include <array>

namespace ghost::gpu {

/// Hands out the places of the bindless tables. It outlives devices, so an image keeps its place.
class Slots {
public:
    static constexpr std::uint32_t capacity = 16384;

    /// Throws Error when all are taken.
    std::uint32_t take();
    void give_back(std::uint32_t slot) { vacant_.push_back(slot); }

private:
    std::vector<std::uint32_t> vacant_;
    std::uint32_t used_ = 0;
};

/// `edge` is 0 to clamp, 1 to repeat, 2 to mirror, or 3 for a transparent border.
VkSamplerCreateInfo sampler_info(bool linear, std::size_t edge);

/// The one descriptor set and its pipeline layouts, as bindless.glsl declares them.
class Tables {
public:
    explicit Tables(const SharedDevice& device);

    /// No frame in flight may use the slot.
    void point(std::uint32_t slot, const Texture& texture);
    VkDescriptorSet set() const { return set_; }
    VkPipelineLayout layout(bool draws) const { return (draws ? draw_layout_ : compute_layout_).get(); }

private:
    std::array<OwnedSampler, 11> samplers_;
    OwnedSetLayout set_layout_;
    OwnedPipelineLayout compute_layout_;
    OwnedPipelineLayout draw_layout_;
    Owned<VkDescriptorPool, vkDestroyDescriptorPool> pool_;
    VkDescriptorSet set_ = nullptr;
};

} // namespace ghost::gpu

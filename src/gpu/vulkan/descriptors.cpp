#include "gpu/vulkan/descriptors.hpp"

#include "gpu/vulkan/tables.hpp"

#include <algorithm>

namespace ghost::gpu {
namespace {

constexpr const char* action = "bind a shader's resources";

/// By Descriptor.
constexpr std::array types{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,         VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                           VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,          VK_DESCRIPTOR_TYPE_SAMPLER,
                           VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE};

/// A pool has this many of each kind, and is left once as many have been taken of all kinds together.
constexpr std::uint32_t pool_size = Recipe::most_descriptors;

void check_limits(const Device& device, const Recipe& recipe) {
    const auto count = [&](Descriptor kind) {
        return std::ranges::count(recipe.spec.descriptors, kind, &PipelineSpec::Place::kind);
    };
    const auto check = [&](std::ptrdiff_t used, std::uint32_t limit, const char* what) {
        if (std::cmp_greater(used, limit)) {
            fail("it has {} {}, and {} allows {}", used, what, device.adapter.name, limit);
        }
    };
    const VkPhysicalDeviceLimits& most = device.adapter.properties.limits;
    const auto combined = count(Descriptor::sampled_image);
    check(count(Descriptor::uniforms), most.maxPerStageDescriptorUniformBuffers, "uniform blocks");
    check(count(Descriptor::buffer), most.maxPerStageDescriptorStorageBuffers, "storage buffers");
    check(count(Descriptor::image) + combined, most.maxPerStageDescriptorSampledImages, "textures");
    check(count(Descriptor::sampler) + combined, most.maxPerStageDescriptorSamplers, "samplers");
    check(count(Descriptor::storage_image), most.maxPerStageDescriptorStorageImages, "storage textures");
    check(std::ssize(recipe.spec.descriptors), most.maxPerStageResources - 1, "bindings"); // The target counts.
}

} // namespace

OwnedSetLayout make_set_layout(const SharedDevice& device, const Recipe& recipe) {
    check_limits(*device, recipe);
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    bindings.reserve(recipe.spec.descriptors.size());
    for (const PipelineSpec::Place& place : recipe.spec.descriptors) {
        bindings.push_back({place.binding, types[std::to_underlying(place.kind)], 1, shader_stages(recipe.draws())});
    }
    const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               .bindingCount = count_of(bindings),
                                               .pBindings = bindings.data()};
    return {device, vkCreateDescriptorSetLayout, info, action};
}

VkDescriptorSet Descriptors::allocate(const Built& pipeline) {
    const std::size_t needed = pipeline.recipe->spec.descriptors.size();
    if (needed > room_) {
        if (pools_used_ == pools_.size()) {
            std::array<VkDescriptorPoolSize, types.size()> sizes{};
            std::ranges::transform(types, sizes.begin(),
                                   [](auto type) { return VkDescriptorPoolSize{type, pool_size}; });
            const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                  .maxSets = pool_size,
                                                  .poolSizeCount = count_of(sizes),
                                                  .pPoolSizes = sizes.data()};
            pools_.emplace_back(device_, vkCreateDescriptorPool, info, action);
        }
        ++pools_used_;
        room_ = pool_size;
    }
    room_ -= needed;
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = pools_[pools_used_ - 1].get(),
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = &pipeline.own_set.get()};
    VkDescriptorSet set = nullptr;
    device_->check(vkAllocateDescriptorSets(device_->handle, &info, &set), action);
    return set;
}

VkSampler Descriptors::sampler(Sampling how) {
    OwnedSampler& made = samplers_[std::to_underlying(how.filter)][std::to_underlying(how.wrap)];
    if (made.get() == nullptr) {
        VkSamplerCreateInfo info = sampler_info(how.filter != Sampling::Filter::nearest, std::to_underlying(how.wrap));
        if (how.filter != Sampling::Filter::mipmap) {
            info.maxLod = 0;
        }
        made = {device_, vkCreateSampler, info, action};
    }
    return made.get();
}

VkDescriptorSet Descriptors::make_set(const Recording& recording, const work::Call& call) {
    VkDescriptorSet set = allocate(*call.pipeline);
    std::size_t next = call.first_binding;
    for (const PipelineSpec::Place& place : call.pipeline->recipe->spec.descriptors) {
        const work::Bound& bound = recording.bindings[next++];
        VkDescriptorImageInfo image{.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
        if (bound.kind == Descriptor::sampler || bound.kind == Descriptor::sampled_image) {
            image.sampler = sampler(bound.sampling);
        }
        if (const Texture* texture = bound.resource ? recording.resources[*bound.resource].texture : nullptr) {
            image.imageView = bound.kind == Descriptor::storage_image ? texture->write_view() : texture->view.get();
        }
        const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstSet = set,
                                         .dstBinding = place.binding,
                                         .descriptorCount = 1,
                                         .descriptorType = types[std::to_underlying(bound.kind)],
                                         .pImageInfo = &image,
                                         .pBufferInfo = &bound.range};
        vkUpdateDescriptorSets(device_->handle, 1, &write, 0, nullptr);
    }
    return set;
}

void Descriptors::reset() {
    for (const auto& pool : std::span(pools_).first(pools_used_)) {
        device_->check(vkResetDescriptorPool(device_->handle, pool.get(), 0), action);
    }
    pools_used_ = 0;
    room_ = 0;
}

} // namespace ghost::gpu

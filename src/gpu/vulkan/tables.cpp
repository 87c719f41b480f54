#include "gpu/vulkan/tables.hpp"

#include "gpu/gpu.hpp"

namespace ghost::gpu {

std::uint32_t Slots::take() {
    if (vacant_.empty()) {
        if (used_ == capacity) {
            fail("the limit of {} GPU images at one time has been reached", capacity);
        }
        return used_++;
    }
    const std::uint32_t slot = vacant_.back();
    vacant_.pop_back();
    return slot;
}

Tables::Tables(const SharedDevice& device) {
    constexpr const char* action = "make the bindless tables";
    constexpr std::array edges{VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, VK_SAMPLER_ADDRESS_MODE_REPEAT,
                               VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER};
    std::array<VkSampler, 8> samplers{};
    for (std::size_t i = 0; i < samplers.size(); ++i) {
        const bool linear = i < edges.size();
        const VkSamplerAddressMode edge = edges[i % edges.size()];
        const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                       .magFilter = linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
                                       .minFilter = linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
                                       .mipmapMode =
                                           linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                                       .addressModeU = edge,
                                       .addressModeV = edge,
                                       .addressModeW = edge,
                                       .maxLod = VK_LOD_CLAMP_NONE,
                                       .borderColor = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK};
        samplers_[i] = {device, vkCreateSampler, info, action};
        samplers[i] = samplers_[i].get();
    }

    constexpr VkShaderStageFlags stage = VK_SHADER_STAGE_COMPUTE_BIT;
    const std::array<VkDescriptorSetLayoutBinding, 3> bindings{
        {{0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, Slots::capacity, stage},
         {1, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, Slots::capacity, stage},
         {2, VK_DESCRIPTOR_TYPE_SAMPLER, count_of(samplers), stage, samplers.data()}}};
    constexpr VkDescriptorBindingFlags bindless = VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                                                  VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT |
                                                  VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT;
    const std::array<VkDescriptorBindingFlags, 3> flags{bindless, bindless, 0};
    const VkDescriptorSetLayoutBindingFlagsCreateInfo flags_info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
        .bindingCount = count_of(flags),
        .pBindingFlags = flags.data()};
    const VkDescriptorSetLayoutCreateInfo set_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                   .pNext = &flags_info,
                                                   .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT,
                                                   .bindingCount = count_of(bindings),
                                                   .pBindings = bindings.data()};
    set_layout_ = {device, vkCreateDescriptorSetLayout, set_info, action};

    const VkPushConstantRange constants{stage, 0, Pass::most_constant_bytes};
    const VkPipelineLayoutCreateInfo layout_info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                 .setLayoutCount = 1,
                                                 .pSetLayouts = &set_layout_.get(),
                                                 .pushConstantRangeCount = 1,
                                                 .pPushConstantRanges = &constants};
    layout_ = {device, vkCreatePipelineLayout, layout_info, action};

    std::array<VkDescriptorPoolSize, bindings.size()> sizes{};
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        sizes[i] = {bindings[i].descriptorType, bindings[i].descriptorCount};
    }
    const VkDescriptorPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                               .flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT,
                                               .maxSets = 1,
                                               .poolSizeCount = count_of(sizes),
                                               .pPoolSizes = sizes.data()};
    pool_ = {device, vkCreateDescriptorPool, pool_info, action};
    const VkDescriptorSetAllocateInfo allocate{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                               .descriptorPool = pool_.get(),
                                               .descriptorSetCount = 1,
                                               .pSetLayouts = &set_layout_.get()};
    device->check(vkAllocateDescriptorSets(device->handle, &allocate, &set_), action);
}

void Tables::point(std::uint32_t slot, const Texture& texture) {
    const auto write = [&](std::uint32_t binding, VkDescriptorType type, VkImageView view) {
        const VkDescriptorImageInfo image{.imageView = view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
        const VkWriteDescriptorSet info{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set_,
                                        .dstBinding = binding,
                                        .dstArrayElement = slot,
                                        .descriptorCount = 1,
                                        .descriptorType = type,
                                        .pImageInfo = &image};
        vkUpdateDescriptorSets(texture.device->handle, 1, &info, 0, nullptr);
    };
    write(0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, texture.view.get());
    if (shaders_can_write(texture.spec)) {
        write(1, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, texture.write_view());
    }
}

void Tables::bind(VkCommandBuffer commands) const {
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout(), 0, 1, &set_, 0, nullptr);
}

} // namespace ghost::gpu

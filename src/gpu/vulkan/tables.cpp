#include "gpu/vulkan/tables.hpp"

#include "gpu/vulkan/build.hpp"
#include "gpu/vulkan/formats.hpp"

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

VkSamplerCreateInfo sampler_info(bool linear, std::size_t edge) {
    constexpr std::array edges{VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, VK_SAMPLER_ADDRESS_MODE_REPEAT,
                               VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER};
    return {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
            .magFilter = linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
            .minFilter = linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
            .mipmapMode = linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
            .addressModeU = edges[edge],
            .addressModeV = edges[edge],
            .addressModeW = edges[edge],
            .maxLod = VK_LOD_CLAMP_NONE,
            .borderColor = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK};
}

Tables::Tables(const SharedDevice& device) {
    constexpr const char* action = "make the bindless tables";
    std::array<VkSampler, std::tuple_size_v<decltype(samplers_)>> samplers{};
    for (std::size_t i = 0; i < samplers.size(); ++i) { // In rows of four: linear, nearest, anisotropic.
        VkSamplerCreateInfo info = sampler_info(i / 4 != 1, i % 4);
        if (i / 4 == 2) {
            info.anisotropyEnable = VK_TRUE;
            info.maxAnisotropy = 8; // Every device that has the feature allows 16.
        }
        samplers_[i] = {device, vkCreateSampler, info, action};
        samplers[i] = samplers_[i].get();
    }

    constexpr VkShaderStageFlags stage = shader_stages(false) | shader_stages(true);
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

    compute_layout_ = make_layout(device, set_layout_.get(), false);
    draw_layout_ = make_layout(device, set_layout_.get(), true);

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
    if (shaders_can_write(texture.spec.format)) {
        write(1, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, texture.write_view());
    }
}

} // namespace ghost::gpu

#include "gpu/vulkan/witness.hpp"

#include "gpu/vulkan/compiler.hpp"
#include "shaders/witness_0.hpp"
#include "shaders/witness_1.hpp"
#include "shaders/witness_2.hpp"
#include "shaders/witness_3.hpp"
#include "shaders/witness_4.hpp"

#include <algorithm>

namespace ghost::gpu {
namespace {

enum Slot : std::uint8_t { read_image, read_volume, write_image, read_buffer, write_buffer };

constexpr std::array types{VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                           VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                           VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};
constexpr std::array sources{&shaders::witness_0, &shaders::witness_1, &shaders::witness_2, &shaders::witness_3,
                             &shaders::witness_4};

} // namespace

Witness::Witness(SharedDevice device)
    : device_(std::move(device)), push_descriptor_(reinterpret_cast<PFN_vkCmdPushDescriptorSetKHR>(
                                      vkGetDeviceProcAddr(device_->handle, "vkCmdPushDescriptorSetKHR"))) {
    constexpr const char* action = "prepare validation";
    std::array<VkDescriptorSetLayoutBinding, types.size()> bindings{};
    for (std::uint32_t i = 0; i < bindings.size(); ++i) {
        bindings[i] = {i, types[i], 1, VK_SHADER_STAGE_COMPUTE_BIT};
    }
    const VkDescriptorSetLayoutCreateInfo set_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                   .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT,
                                                   .bindingCount = count_of(bindings),
                                                   .pBindings = bindings.data()};
    set_layout_ = {device_, vkCreateDescriptorSetLayout, set_info, action};
    const VkPipelineLayoutCreateInfo layout_info{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set_layout_.get()};
    layout_ = {device_, vkCreatePipelineLayout, layout_info, action};
}

void Witness::show(VkCommandBuffer commands, const Recording::Resource& resource, bool writes) {
    VkDescriptorImageInfo image{.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkDescriptorBufferInfo buffer{};
    Slot binding = writes ? write_buffer : read_buffer;
    if (const Texture* texture = resource.texture) {
        binding = writes ? write_image : texture->spec.depth > 1 ? read_volume : read_image;
        image.imageView = writes ? texture->write_view() : texture->view.get();
    } else {
        buffer.buffer = resource.block->buffer;
        buffer.range =
            std::min<VkDeviceSize>(resource.block->bytes, device_->adapter.properties.limits.maxStorageBufferRange);
    }
    if (pipelines_[binding].get() == nullptr) {
        pipelines_[binding] = build_pipeline(device_, layout_.get(), nullptr, sources[binding]->words);
    }
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstBinding = binding,
                                     .descriptorCount = 1,
                                     .descriptorType = types[binding],
                                     .pImageInfo = &image,
                                     .pBufferInfo = &buffer};
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines_[binding].get());
    push_descriptor_(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_.get(), 0, 1, &write);
    vkCmdDispatch(commands, 0, 0, 0);
}

} // namespace ghost::gpu

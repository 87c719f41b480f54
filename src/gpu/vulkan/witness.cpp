#include "gpu/vulkan/witness.hpp"

#include "gpu/vulkan/build.hpp"
#include "gpu/vulkan/formats.hpp"
#include "gpu/vulkan/tables.hpp"
#include "shaders/witness_0.hpp"
#include "shaders/witness_1.hpp"
#include "shaders/witness_2.hpp"
#include "shaders/witness_3.hpp"
#include "shaders/witness_4.hpp"
#include "shaders/witness_5.hpp"
#include "shaders/witness_6.hpp"
#include "shaders/witness_7.hpp"
#include "shaders/witness_8.hpp"
#include "shaders/witness_9.hpp"

#include <algorithm>

namespace ghost::gpu {
namespace {

/// The bindings that read. Those that write follow in the same order, and then a sampler.
enum Shape : std::uint8_t { plain_buffer, flat, flat_uints, volume, cube, shapes };

constexpr std::array sources{&shaders::witness_0, &shaders::witness_1, &shaders::witness_2, &shaders::witness_3,
                             &shaders::witness_4, &shaders::witness_5, &shaders::witness_6, &shaders::witness_7,
                             &shaders::witness_8, &shaders::witness_9};

VkDescriptorType type_at(std::uint32_t binding) {
    if (binding % shapes == plain_buffer) {
        return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    }
    return binding < shapes ? VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
}

/// Nothing for an image that bindless.glsl has no table for.
std::optional<Shape> shape_of(const Texture* texture) {
    if (texture == nullptr) {
        return plain_buffer;
    }
    const ImageSpec& spec = texture->spec;
    if (number_in(spec.format) == Number::real) {
        return spec.depth == 1 ? flat : spec.cube ? cube : volume;
    }
    return number_in(spec.format) == Number::natural && spec.depth == 1 ? std::optional(flat_uints) : std::nullopt;
}

} // namespace

Witness::Witness(SharedDevice device)
    : device_(std::move(device)), push_descriptor_(reinterpret_cast<PFN_vkCmdPushDescriptorSetKHR>(
                                      vkGetDeviceProcAddr(device_->handle, "vkCmdPushDescriptorSetKHR"))) {
    constexpr const char* action = "prepare validation";
    sampler_ = {device_, vkCreateSampler, sampler_info(false, 0), action};
    std::array<VkDescriptorSetLayoutBinding, sources.size() + 1> bindings{};
    for (std::uint32_t i = 0; i < sources.size(); ++i) {
        bindings[i] = {i, type_at(i), 1, VK_SHADER_STAGE_COMPUTE_BIT};
    }
    bindings.back() = {sources.size(), VK_DESCRIPTOR_TYPE_SAMPLER, 1, VK_SHADER_STAGE_COMPUTE_BIT, &sampler_.get()};
    const VkDescriptorSetLayoutCreateInfo set_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                   .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT,
                                                   .bindingCount = count_of(bindings),
                                                   .pBindings = bindings.data()};
    set_layout_ = {device_, vkCreateDescriptorSetLayout, set_info, action};
    layout_ = make_layout(device_, set_layout_.get(), false);
}

void Witness::show(VkCommandBuffer commands, const Recording::Resource& resource, bool writes) {
    const std::optional<Shape> shape = shape_of(resource.texture);
    if (!shape) {
        return;
    }
    const std::uint32_t binding = *shape + (writes ? shapes : 0);
    VkDescriptorImageInfo image{.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkDescriptorBufferInfo buffer{};
    if (const Texture* texture = resource.texture) {
        image.imageView = writes ? texture->write_view() : texture->view.get();
    } else {
        buffer.buffer = resource.block->buffer;
        buffer.range =
            std::min<VkDeviceSize>(resource.block->bytes, device_->adapter.properties.limits.maxStorageBufferRange);
    }
    if (pipelines_[binding].get() == nullptr) {
        pipelines_[binding] = build_pipeline(device_, layout_.get(), nullptr, Recipe(*sources[binding]));
    }
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstBinding = binding,
                                     .descriptorCount = 1,
                                     .descriptorType = type_at(binding),
                                     .pImageInfo = &image,
                                     .pBufferInfo = &buffer};
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines_[binding].get());
    push_descriptor_(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_.get(), 0, 1, &write);
    vkCmdDispatch(commands, 0, 0, 0);
}

} // namespace ghost::gpu

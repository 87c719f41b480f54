#include "gpu/vulkan/encoder.hpp"
#include "gpu/vulkan/formats.hpp"

#include <algorithm>

namespace ghost::gpu {
namespace {

VkClearValue clear_value(Format format, const std::array<float, 4>& numbers) {
    VkClearValue value{};
    if (format == Format::d32) {
        value.depthStencil.depth = numbers[0];
    } else if (number_in(format) == Number::real) {
        std::ranges::copy(numbers, value.color.float32);
    } else { // Signed ones have the same bits.
        std::ranges::transform(numbers, value.color.uint32, [](float each) {
            return static_cast<std::uint32_t>(std::min<std::int64_t>(static_cast<std::int64_t>(each), UINT32_MAX));
        });
    }
    return value;
}

VkRenderingAttachmentInfo attach(const Recording& recording, const work::Target& target) {
    const Texture& texture = *recording.resources[target.use.resource].texture;
    return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
            .imageView = texture.target_view(target.face),
            .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
            .loadOp = target.clear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
            .storeOp = target.use.writes ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_NONE,
            .clearValue = clear_value(texture.spec.format, target.clear.value_or(std::array<float, 4>{}))};
}

} // namespace

void Encoder::prepare(const work::Call& call) {
    if (witness_) {
        for (const Accesses::Use& use : uses_.subspan(call.plain_uses)) {
            witness_->show(commands_, recording_->resources[use.resource], use.writes);
        }
        bound_ = {};
    }
    const Built& built = *call.pipeline;
    const bool draws = built.recipe->draws();
    const VkPipelineBindPoint point = draws ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE;
    const Built* before = std::exchange(bound_[point], &built);
    if (before != &built) {
        vkCmdBindPipeline(commands_, point, built.pipeline.get());
    }
    VkDescriptorSet set = nullptr;
    if (!built.recipe->spec.descriptors.empty()) {
        set = descriptors_->make_set(*recording_, call);
    } else if (!built.recipe->own_descriptors && (before == nullptr || before->layout != built.layout)) {
        set = tables_.set();
    }
    if (set != nullptr) {
        vkCmdBindDescriptorSets(commands_, point, built.layout, 0, 1, &set, 0, nullptr);
    }
    vkCmdPushConstants(commands_, built.layout, shader_stages(draws), 0, call.constant_bytes, call.constants.data());
    ++figures_.dispatches;
}

void Encoder::run(const work::Dispatch& dispatch) {
    prepare(dispatch.call);
    if (const work::Counts& counts = dispatch.call.counts; counts.buffer != nullptr) {
        vkCmdDispatchIndirect(commands_, counts.buffer, counts.offset);
    } else {
        vkCmdDispatch(commands_, dispatch.groups.x, dispatch.groups.y, dispatch.groups.z);
    }
}

void Encoder::run(const work::Draw& draw) {
    prepare(draw.call);
    const bool has_depth = draw.call.pipeline->recipe->raster.depth != Raster::Depth::none;
    std::array<VkRenderingAttachmentInfo, most_color_targets + 1> attachments{};
    std::ranges::transform(std::span(recording_->targets).subspan(draw.first_target, draw.targets), attachments.begin(),
                           [&](const work::Target& target) { return attach(*recording_, target); });
    const std::uint32_t colors = draw.targets - (has_depth ? 1 : 0);
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = {{}, {draw.size.width, draw.size.height}},
                               .layerCount = 1,
                               .colorAttachmentCount = colors,
                               .pColorAttachments = attachments.data(),
                               .pDepthAttachment = has_depth ? &attachments[colors] : nullptr};
    const VkViewport viewport{
        .width = static_cast<float>(draw.size.width), .height = static_cast<float>(draw.size.height), .maxDepth = 1};
    vkCmdBeginRendering(commands_, &info);
    vkCmdSetViewport(commands_, 0, 1, &viewport);
    vkCmdSetScissor(commands_, 0, 1, &info.renderArea);
    if (const work::Counts& counts = draw.call.counts; counts.buffer != nullptr) {
        vkCmdDrawIndirect(commands_, counts.buffer, counts.offset, draw.draws, sizeof(VkDrawIndirectCommand));
    } else {
        vkCmdDraw(commands_, draw.vertices, draw.instances, 0, 0);
    }
    vkCmdEndRendering(commands_);
}

} // namespace ghost::gpu

#include "gpu/vulkan/encoder.hpp"

#include "gpu/vulkan/barrier.hpp"
#include "gpu/vulkan/downloads.hpp"
#include "gpu/vulkan/swapchain.hpp"

#include <algorithm>

namespace ghost::gpu {
namespace {

constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;

VkExtent3D extent_of(const Texture& texture) {
    return {texture.spec.size.width, texture.spec.size.height, texture.spec.depth};
}

VkOffset3D far_corner(const Texture& texture, std::uint32_t level) {
    const auto side = [&](std::uint32_t full) { return static_cast<std::int32_t>(std::max(full >> level, 1U)); };
    return {side(texture.spec.size.width), side(texture.spec.size.height), side(texture.spec.depth)};
}

} // namespace

Encoder::Encoder(const SharedDevice& device, const Tables& tables, Figures& figures)
    : tables_(tables), figures_(figures), barriers_(device->settings.barriers),
      witness_(device->settings.validate ? std::make_unique<Witness>(device) : nullptr) {}

void Encoder::encode(VkCommandBuffer commands, const Recording& recording, const Schedule& schedule,
                     Stopwatch& stopwatch, const Cut& cut) {
    commands_ = commands;
    recording_ = &recording;
    bound_ = nullptr;
    downloads_ = false;
    lay_out_new_images();

    // The barrier before the first level orders this frame after the last, and after its own parameters' copies.
    std::uint32_t level = Schedule::none;
    const Recording::Command* timed = nullptr; // Neighbours with one label and one owner share a timestamp.
    const auto lap = [&] {
        if (const Recording::Command* last = std::exchange(timed, nullptr)) {
            stopwatch.lap(commands, last->label, last->owner);
        }
    };
    const auto cut_after = [&](const Recording::Command* dispatch) {
        lap();
        cut(dispatch);
        stopwatch.pause(commands);
        bound_ = nullptr;
    };
    for (const std::uint32_t pass : schedule.order) {
        const Recording::Command& command = recording.commands[pass];
        if (command.left_out) {
            continue;
        }
        const bool isolated = cut && std::holds_alternative<work::Dispatch>(command.work);
        if (isolated) {
            cut_after(nullptr);
        } else if (timed != nullptr && (timed->label != command.label || timed->owner != command.owner)) {
            lap();
        }
        timed = &command;
        if (std::exchange(level, schedule.levels[pass]) != schedule.levels[pass] && barriers_) {
            barrier(commands, pass_scope, pass_scope);
            ++figures_.barriers;
        }
        uses_ = recording.accesses.of(pass);
        std::visit([this](const auto& work) { run(work); }, command.work);
        if (isolated) {
            cut_after(&command);
        }
    }
    lap();
    if (downloads_) {
        barrier(commands, transfer_scope, host_scope);
    }
}

void Encoder::take_back() {
    for (Texture* texture : laid_out_) {
        texture->laid_out = false;
    }
}

void Encoder::lay_out_new_images() {
    transitions_.clear();
    laid_out_.clear();
    for (const Recording::Resource& resource : recording_->resources) {
        if (resource.texture != nullptr && !std::exchange(resource.texture->laid_out, true)) {
            laid_out_.push_back(resource.texture);
            transitions_.push_back(
                transition(resource.texture->image, {}, pass_scope, VK_IMAGE_LAYOUT_UNDEFINED, general));
        }
    }
    if (!transitions_.empty()) {
        barrier(commands_, transitions_);
    }
}

void Encoder::run(const work::Dispatch& dispatch) {
    if (witness_) {
        for (const Accesses::Use& use : uses_) {
            witness_->show(commands_, recording_->resources[use.resource], use.writes);
        }
        bound_ = nullptr;
    }
    if (bound_ == nullptr) {
        tables_.bind(commands_);
    }
    if (std::exchange(bound_, dispatch.pipeline) != dispatch.pipeline) {
        vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, bound_);
    }
    vkCmdPushConstants(commands_, tables_.layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0, dispatch.constant_bytes,
                       dispatch.constants.data());
    vkCmdDispatch(commands_, dispatch.groups.x, dispatch.groups.y, dispatch.groups.z);
    ++figures_.dispatches;
}

void Encoder::run(work::ClearImage /*clear*/) {
    const VkClearColorValue transparent{};
    vkCmdClearColorImage(commands_, target().texture->image, general, &transparent, 1, &whole_image);
}

void Encoder::run(work::CopyImage /*copy*/) {
    const VkImageCopy region{
        .srcSubresource = mip_level(0), .dstSubresource = mip_level(0), .extent = extent_of(*target().texture)};
    vkCmdCopyImage(commands_, source().texture->image, general, target().texture->image, general, 1, &region);
}

void Encoder::pack(const Texture& texture, VkBuffer to) {
    const VkBufferImageCopy region{.imageSubresource = mip_level(0), .imageExtent = extent_of(texture)};
    vkCmdCopyImageToBuffer(commands_, texture.image, general, to, 1, &region);
}

void Encoder::run(work::PackImage /*pack*/) { pack(*source().texture, target().block->buffer); }

void Encoder::run(work::MakeMips /*make*/) {
    const Texture& texture = *target().texture;
    const auto between_levels = transition(texture.image, transfer_scope, transfer_scope, general, general);
    for (std::uint32_t level = 1; level < texture.levels; ++level) {
        if (level > 1) {
            barrier(commands_, {&between_levels, 1});
        }
        const VkImageBlit region{.srcSubresource = mip_level(level - 1),
                                 .srcOffsets = {{}, far_corner(texture, level - 1)},
                                 .dstSubresource = mip_level(level),
                                 .dstOffsets = {{}, far_corner(texture, level)}};
        vkCmdBlitImage(commands_, texture.image, general, texture.image, general, 1, &region, VK_FILTER_LINEAR);
    }
}

void Encoder::run(work::FillBuffer fill) {
    vkCmdFillBuffer(commands_, target().block->buffer, 0, VK_WHOLE_SIZE, fill.word);
}

void Encoder::run(work::CopyBuffer copy) {
    const VkBufferCopy range{.size = copy.bytes};
    vkCmdCopyBuffer(commands_, source().block->buffer, target().block->buffer, 1, &range);
}

void Encoder::run(const work::UploadRows& upload) {
    const VkBufferImageCopy region{.bufferOffset = upload.offset,
                                   .imageSubresource = mip_level(0),
                                   .imageOffset = upload.start,
                                   .imageExtent = upload.extent};
    vkCmdCopyBufferToImage(commands_, upload.from, target().texture->image, general, 1, &region);
}

void Encoder::run(const work::UploadBytes& upload) {
    vkCmdCopyBuffer(commands_, upload.from, target().block->buffer, 1, &upload.range);
}

void Encoder::run(work::Download download) {
    if (const Texture* texture = source().texture) {
        pack(*texture, download.to->block.buffer);
    } else {
        const VkBufferCopy range{.srcOffset = download.offset, .size = download.to->bytes};
        vkCmdCopyBuffer(commands_, source().block->buffer, download.to->block.buffer, 1, &range);
    }
    downloads_ = true;
}

void Encoder::run(work::Present present) { present.to->draw(commands_, *source().texture); }

} // namespace ghost::gpu

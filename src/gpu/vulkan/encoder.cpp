#include "gpu/vulkan/encoder.hpp"

#include "gpu/vulkan/build.hpp"
#include "gpu/vulkan/downloads.hpp"
#include "gpu/vulkan/formats.hpp"
#include "gpu/vulkan/swapchain.hpp"

#include <algorithm>

namespace ghost::gpu {
namespace {

constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;

VkOffset3D far_corner(const Texture& texture, std::uint32_t level) {
    const auto side = [&](std::uint32_t full) { return static_cast<std::int32_t>(std::max(full >> level, 1U)); };
    return {side(texture.spec.size.width), side(texture.spec.size.height), side(texture.extent().depth)};
}

VkBufferImageCopy first_level(const Texture& texture) {
    return {.imageSubresource = texture.level(0), .imageExtent = texture.extent()};
}

/// What a pass needs beyond `pass_scope`.
Scope further_scope(const Work& work) {
    if (const auto* dispatch = std::get_if<work::Dispatch>(&work)) {
        return dispatch->call.counts.buffer != nullptr ? indirect_scope : Scope{};
    }
    return std::holds_alternative<work::Draw>(work) ? draw_scope : Scope{};
}

/// Only the engine's own kernels have one. Any other may become slow at any time.
Estimates::Key key_of(const Recording::Command& command, std::uint32_t level) {
    std::uint64_t kind = command.work.index();
    if (const auto* dispatch = std::get_if<work::Dispatch>(&command.work)) {
        const Recipe& recipe = *dispatch->call.pipeline->recipe;
        if (!recipe.spec.compute.empty()) {
            return Estimates::none;
        }
        kind = recipe.compute.size();
    } else if (!std::holds_alternative<work::FillBuffer>(command.work)) {
        return Estimates::none;
    }
    for (const std::uint32_t part : {command.label.index(), command.owner, level}) {
        kind = (kind ^ (kind >> 29) ^ part) * 0x9e3779b97f4a7c15;
    }
    return static_cast<Estimates::Key>(kind >> 32);
}

} // namespace

Encoder::Encoder(const SharedDevice& device, const Tables& tables, Meter& meter)
    : tables_(tables), figures_(meter.figures), estimates_(meter.estimates), overlap_(device->settings.overlap),
      barriers_(device->settings.barriers),
      witness_(device->settings.validate ? std::make_unique<Witness>(device) : nullptr) {}

void Encoder::encode(VkCommandBuffer commands, const Recording& recording, const Schedule& schedule,
                     Stopwatch& stopwatch, Descriptors& descriptors, const Cut& cut) {
    commands_ = commands;
    recording_ = &recording;
    descriptors_ = &descriptors;
    bound_ = {};
    downloads_ = false;
    mipped_.clear();
    estimates_.next_frame();
    lay_out_new_images();

    // The barrier before the first level orders this frame after the last, and after its own parameters' copies.
    std::uint32_t level = Schedule::none;
    const Recording::Command* timed = nullptr; // Neighbours with one label and one owner make one lap.
    Estimates::Key key = Estimates::none;      // Of that lap.
    const auto lap = [&] {
        make_mips();
        if (const Recording::Command* last = std::exchange(timed, nullptr)) {
            stopwatch.lap(commands, last->label, last->owner, key);
        }
    };
    const auto cut_after = [&](const Recording::Command* dispatch) {
        lap();
        cut(dispatch);
        stopwatch.pause(commands);
        bound_ = {};
    };
    for (std::span passes(schedule.order); !passes.empty(); passes = passes.subspan(1)) {
        const std::uint32_t pass = passes.front();
        const Recording::Command& command = recording.commands[pass];
        if (command.left_out) {
            continue;
        }
        const bool isolated = cut && (std::holds_alternative<work::Dispatch>(command.work) ||
                                      std::holds_alternative<work::Draw>(command.work));
        const Estimates::Key own = overlap_ && !cut ? key_of(command, schedule.levels[pass]) : Estimates::none;
        if (level != schedule.levels[pass] || !std::holds_alternative<work::MakeMips>(command.work)) {
            make_mips();
        }
        if (isolated) {
            cut_after(nullptr);
        } else if (timed != nullptr && (timed->label != command.label || timed->owner != command.owner)) {
            if (level == schedule.levels[pass] && estimates_.is_short(key) && estimates_.is_short(own)) {
                stopwatch.share(timed->label, timed->owner, key);
                timed = nullptr;
            } else {
                lap();
            }
        }
        key = timed == nullptr || own == Estimates::none ? own : key;
        timed = &command;
        if (std::exchange(level, schedule.levels[pass]) != schedule.levels[pass] && barriers_) {
            begin_level(schedule, passes);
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

void Encoder::begin_level(const Schedule& schedule, std::span<const std::uint32_t> passes) {
    // Every barrier has `pass_scope` on both sides, so they chain, and only the levels beside a draw wait for graphics.
    Scope scope = pass_scope;
    for (const std::uint32_t pass : passes) {
        if (schedule.levels[pass] != schedule.levels[passes.front()]) {
            break;
        }
        scope = scope | further_scope(recording_->commands[pass].work);
    }
    barrier(commands_, std::exchange(last_level_, scope), scope);
    ++figures_.barriers;
}

void Encoder::take_back() {
    last_level_ = pass_scope | draw_scope;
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
            transitions_.push_back(transition(resource.texture->image, {}, pass_scope, VK_IMAGE_LAYOUT_UNDEFINED,
                                              general, resource.texture->whole()));
        }
    }
    if (!transitions_.empty()) {
        barrier(commands_, transitions_);
    }
}

void Encoder::run(work::ClearImage /*clear*/) {
    const Texture& texture = *target().texture;
    const VkImageSubresourceRange range = texture.whole();
    const VkClearValue zeros{};
    if (texture.spec.format == Format::d32) {
        vkCmdClearDepthStencilImage(commands_, texture.image, general, &zeros.depthStencil, 1, &range);
    } else {
        vkCmdClearColorImage(commands_, texture.image, general, &zeros.color, 1, &range);
    }
}

void Encoder::run(work::CopyImage /*copy*/) {
    const Texture& to = *target().texture;
    const VkImageCopy region{.srcSubresource = to.level(0), .dstSubresource = to.level(0), .extent = to.extent()};
    vkCmdCopyImage(commands_, source().texture->image, general, to.image, general, 1, &region);
}

void Encoder::pack(const Texture& texture, VkBuffer to) {
    const VkBufferImageCopy region = first_level(texture);
    vkCmdCopyImageToBuffer(commands_, texture.image, general, to, 1, &region);
}

void Encoder::run(work::PackImage /*pack*/) { pack(*source().texture, target().block->buffer); }

void Encoder::run(work::UnpackImage /*unpack*/) {
    const VkBufferImageCopy region = first_level(*target().texture);
    vkCmdCopyBufferToImage(commands_, source().block->buffer, target().texture->image, general, 1, &region);
}

void Encoder::run(work::MakeMips /*make*/) { mipped_.push_back(target().texture); }

void Encoder::make_mips() {
    for (std::uint32_t level = 1; !mipped_.empty(); ++level) {
        std::erase_if(mipped_, [level](const Texture* texture) { return texture->levels <= level; });
        if (level > 1 && !mipped_.empty()) {
            barrier(commands_, transfer_scope, transfer_scope);
        }
        for (const Texture* texture : mipped_) {
            const bool blends = number_in(texture->spec.format) == Number::real && texture->spec.format != Format::d32;
            const VkImageBlit region{.srcSubresource = texture->level(level - 1),
                                     .srcOffsets = {{}, far_corner(*texture, level - 1)},
                                     .dstSubresource = texture->level(level),
                                     .dstOffsets = {{}, far_corner(*texture, level)}};
            vkCmdBlitImage(commands_, texture->image, general, texture->image, general, 1, &region,
                           blends ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
        }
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
    const Texture& texture = *target().texture;
    VkBufferImageCopy region{.bufferOffset = upload.offset,
                             .bufferRowLength = upload.row_length,
                             .imageSubresource = texture.level(0),
                             .imageOffset = upload.start,
                             .imageExtent = upload.extent};
    if (texture.spec.cube) {
        region.imageSubresource.baseArrayLayer = static_cast<std::uint32_t>(std::exchange(region.imageOffset.z, 0));
        region.imageSubresource.layerCount = std::exchange(region.imageExtent.depth, 1);
    }
    vkCmdCopyBufferToImage(commands_, upload.from, texture.image, general, 1, &region);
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

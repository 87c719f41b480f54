#include "image/scaling/resampler.hpp"

#include "gpu/gpu.hpp"
#include "image/scaling/constants.h"
#include "shaders/resample.hpp"

#include <algorithm>
#include <cmath>

namespace ghost::image {
namespace {

const gpu::Label resample_label("image.resample");

} // namespace

void start_resampler(gpu::Gpu& gpu) { gpu.pipeline(shaders::resample); }

bool can_resample(gpu::Gpu& gpu) { return gpu.ready(gpu.pipeline(shaders::resample)); }

void resample(gpu::Gpu& gpu, gpu::Image from, gpu::Image to, Form form) {
    gpu::Pass pass = gpu.pass(resample_label);
    pass.dispatch(gpu.pipeline(shaders::resample),
                  gpu::cover(gpu.spec(to).size, {resample_group_width, resample_group_height}),
                  ResampleConstants{pass.read(from), pass.write(to), form == Form::encoded ? 1U : 0U});
}

Size scaled(Size size, float scale) {
    const auto side = [scale](std::uint32_t pixels) {
        return std::max(static_cast<std::uint32_t>(std::lround(static_cast<float>(pixels) * scale)), 1U);
    };
    return {side(size.width), side(size.height)};
}

bool lines_up(const Plan& plan, const Plan::Node& reader, const Plan::Use& use) {
    if (use.node == Plan::none || use.access == Access::constant) {
        return false;
    }
    const Plan::Node& input = plan.nodes[use.node];
    if (input.record->structure.painting.data && reader.record->structure.painting.reads_data) {
        return false;
    }
    const std::optional<Wire>& like = reader.record->structure.sizing.like;
    const bool first = &use == plan.uses(reader).data();
    const bool followed = like ? *like && (first || *like == input.wire) : first;
    return use.access == Access::direct || followed || input.record->part_of;
}

Resampler::~Resampler() {
    for (const Copy& copy : copies_) {
        stages_.gpu.destroy(copy.image);
    }
}

Resampler::Copy* Resampler::kept_copy(const Plan::Node& node, Size size) {
    const auto found = std::ranges::find_if(copies_, [&](const Copy& copy) {
        return copy.wire == node.wire && copy.size == size && copy.form == node.form;
    });
    try {
        Copy& copy = found != copies_.end()
                         ? *found
                         : copies_.emplace_back(node.wire, size, node.form, stages_.gpu.create_image({size}));
        copy.read_frame = stages_.frame;
        return &copy;
    } catch (const gpu::OutOfMemory&) {
        return nullptr;
    }
}

void Resampler::fit_inputs(const Plan& plan, std::span<gpu::Image> images, const Plan::Group& group, bool keep) {
    gpu::Gpu& gpu = stages_.gpu;
    replaced_.clear();
    for (const std::uint32_t member : plan.members(group)) {
        const Plan::Node& reader = plan.nodes[member];
        for (const Plan::Use& use : plan.uses(reader)) {
            if (!lines_up(plan, reader, use) || plan.nodes[use.node].group == reader.group) {
                continue;
            }
            const Plan::Node& input = plan.nodes[use.node];
            const Size size = scaled(input.record->extent.size, group.scale);
            gpu::Image& image = images[use.node];
            if (!gpu.exists(image) || gpu.spec(image).size == size) {
                continue;
            }
            // Feedback takes a new image without the plan knowing that it moves.
            Copy* copy = keep && !input.moving && input.kind() != Kind::feedback ? kept_copy(input, size) : nullptr;
            const gpu::Image fitted = copy != nullptr ? copy->image : gpu.transient_image({size});
            if (copy == nullptr || std::exchange(copy->of, input.record->changed) != input.record->changed) {
                resample(gpu, image, fitted, input.form);
            }
            replaced_.emplace_back(use.node, std::exchange(image, fitted));
        }
    }
}

void Resampler::restore(std::span<gpu::Image> images) {
    for (const auto& [node, image] : replaced_) {
        images[node] = image;
    }
}

void Resampler::drop_idle() {
    std::erase_if(copies_, [&](const Copy& copy) {
        const bool idle = stages_.frame - copy.read_frame > Stages::patience;
        if (idle) {
            stages_.gpu.destroy(copy.image);
        }
        return idle;
    });
}

} // namespace ghost::image

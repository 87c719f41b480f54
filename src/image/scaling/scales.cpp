#include "image/scaling/scales.hpp"

#include "base/limits.hpp"
#include "image/scaling/resampler.hpp"

#include <algorithm>
#include <ranges>

namespace ghost::image {
namespace {

Wire whole_of(const Plan::Node& node) { return node.record->part_of ? node.record->part_of : node.wire; }

/// Supersampling gains nothing on an image that has more pixels than the picture, and keeps within the size limit.
float most_scale(Size size, Size picture) {
    const std::uint32_t longest = std::max(size.width, size.height);
    return size.area() > picture.area() ? 1 : static_cast<float>(limits::image_side / longest); // NOLINT: rounded down
}

} // namespace

void set_scales(Plan& plan, const Quality& quality, Size picture) {
    // Groups were made from the output back.
    for (Plan::Group& group : plan.groups | std::views::reverse) {
        group.upscaled = false;
        float scale = std::min(quality.scale, most_scale(plan.nodes[group.root].record->extent.size, picture));
        Reduction reduction;
        for (const std::uint32_t member : plan.members(group)) {
            const Plan::Node& node = plan.nodes[member];
            group.upscaled |= node.record->structure.painting.upscales;
            for (const Plan::Use& use : plan.uses(node)) {
                if (lines_up(plan, node, use)) {
                    scale = std::min(scale, most_scale(plan.nodes[use.node].record->extent.size, picture));
                    const std::uint32_t source = plan.nodes[use.node].group;
                    group.upscaled |= source != Plan::none && plan.groups[source].upscaled;
                }
            }
            const auto found = std::ranges::find(quality.reductions, whole_of(node), &Reduction::stage);
            reduction = found != quality.reductions.end() ? *found : reduction;
        }
        const bool moving = plan.nodes[group.root].moving;
        // What reads an upscaled image stays as large as it, or the detail would be lost again.
        const float lowered = moving ? quality.moving_scale : 1;
        group.detail = group.upscaled ? lowered : 1;
        group.scale = scale * (group.upscaled ? 1 : lowered) * (moving ? reduction.scale : 1);
        group.period = moving ? reduction.period : 1;
        group.reduced = reduction.stage;
    }
}

Work work_of(const Plan& plan, std::uint32_t node) {
    static const Operator& display = find_operator("display");
    const Plan::Node& whole = plan.nodes[node];
    const std::uint32_t drawn = whole.record->writer ? plan.node_of(whole.record->writer) : node;
    if (drawn == Plan::none || plan.nodes[drawn].group == Plan::none) {
        return {};
    }
    const Plan::Group& group = plan.groups[plan.nodes[drawn].group];
    Work work{.moving = plan.nodes[group.root].moving};
    const auto is_part = [&](const Plan::Use& use) {
        return use.node != Plan::none && plan.nodes[use.node].record->part_of == whole.wire;
    };
    if (std::ranges::any_of(plan.uses(whole), is_part)) {
        const auto is_soft = [&](const Plan::Node& part) {
            return part.record->part_of == whole.wire && part.record->structure.painting.soft_shadows;
        };
        constexpr float soft_share = 0.3F;
        const auto is_shed = [&](const Plan::Use& use) {
            return is_part(use) && plan.nodes[use.node].record->sheddable();
        };
        const bool sheds = whole.record->sheddable() || std::ranges::any_of(plan.uses(whole), is_shed);
        return {whole.wire, work.moving, sheds ? 1.0F : 0.0F,
                work.moving && std::ranges::any_of(plan.nodes, is_soft) ? soft_share : 0};
    }
    std::uint32_t heaviest = 0;
    for (const std::uint32_t index : plan.members(group)) {
        const Plan::Node& member = plan.nodes[index];
        if (member.record->structure.op != &display && member.weight() > heaviest) {
            heaviest = member.weight();
            work.lead = whole_of(member);
        }
        if (member.record->sheddable()) {
            work.post_share += static_cast<float>(member.weight()) / static_cast<float>(group.weight);
        }
    }
    work.lead = group.reduced ? group.reduced : work.lead;
    return work;
}

} // namespace ghost::image

#include "image/dispatcher.hpp"

#include "base/hash.hpp"
#include "image/fusion.hpp"
#include "image/kernel.h"

#include <glm/gtc/color_space.hpp>
#include <glm/packing.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

namespace ghost::image {
namespace {

const gpu::Label fused_label("image.fused");
const gpu::Label arguments_label("image arguments");

std::uint32_t real_bits(std::uint32_t count) { return std::bit_cast<std::uint32_t>(static_cast<float>(count)); }

glm::vec4 constant_color(const Plan::Node& node, Form form) {
    glm::vec4 color(0);
    if (node.kind() == Kind::pixels) {
        std::memcpy(static_cast<void*>(&color), node.record->values.words.data(), sizeof color);
    }
    return form == Form::encoded ? color : glm::vec4(glm::convertSRGBToLinear(glm::vec3(color)) * color.a, color.a);
}

} // namespace

gpu::Image Dispatcher::blank() {
    if (!blank_) {
        blank_ = gpu_.create_image({{1, 1}});
    }
    return blank_;
}

Picture Dispatcher::picture(std::uint32_t node) {
    if (node == Plan::none || !gpu_.exists(images_[node])) {
        return {{{1, 1}}, blank()};
    }
    const Size size = gpu_.spec(images_[node]).size;
    const Extent& full = plan_->nodes[node].record->extent;
    return {{size, full.scale * (static_cast<double>(size.height) / full.size.height)},
            images_[node],
            static_cast<double>(size.area()) / static_cast<double>(full.size.area()),
            plan_->nodes[node].record->structure.painting.data};
}

void Dispatcher::pack_image(gpu::Pass& pass, const Parameter& parameter, const Plan::Use& use) {
    if (use.access == Access::constant) {
        const glm::vec4 color =
            use.node == Plan::none ? glm::vec4(0) : constant_color(plan_->nodes[use.node], parameter.form());
        words_.append_range(
            std::array{operand_constant, glm::packHalf2x16({color.r, color.g}), glm::packHalf2x16({color.b, color.a})});
    } else if (!parameter.is_pixel()) {
        const Picture source = picture(use.node);
        words_.append_range(std::array{std::to_underlying(pass.read(source.image)), real_bits(source.size.width),
                                       real_bits(source.size.height)});
    } else if (images_[use.node]) {
        const std::uint32_t how = (use.access == Access::stretched ? operand_stretched : 0) |
                                  (plan_->nodes[use.node].form == Form::encoded ? operand_encoded : 0);
        words_.append_range(std::array{how, std::to_underlying(pass.read(images_[use.node])), 0U});
    } else { // The kernel computes it.
        words_.resize(words_.size() + Parameter::operand_words);
    }
}

void Dispatcher::pack(gpu::Pass& pass, const Plan::Node& node) {
    const Values& values = node.record->values;
    words_.append_range(values.words);
    auto use = plan_->uses(node).begin();
    auto texture = values.textures.begin();
    for (const Parameter& parameter : node.record->structure.op->parameters) {
        if (parameter.is_image()) {
            pack_image(pass, parameter, *use++);
        } else if (parameter.type == Parameter::Type::texture) {
            words_.append_range(std::array{std::to_underlying(pass.read(*texture++)), 0U, 0U});
        } else if (parameter.type == Parameter::Type::ramp) {
            const gpu::Staged<Stop> stops = gpu_.stage<Stop>(arguments_label, values.stops.size());
            std::ranges::copy(values.stops, stops.values.begin());
            words_.append_range(std::bit_cast<std::array<std::uint32_t, 2>>(stops.address));
            words_.push_back(static_cast<std::uint32_t>(values.stops.size()));
        }
    }
}

void Dispatcher::dispatch(std::span<const std::uint32_t> members, gpu::Label label, gpu::Pipeline pipeline,
                          std::uint32_t block) {
    gpu::Pass pass = gpu_.pass(label);
    words_.clear();
    for (const std::uint32_t member : members) {
        pack(pass, plan_->nodes[member]);
    }
    words_.resize((words_.size() + 3) / 4 * 4); // The kernel loads four at a time.
    const gpu::Staged<std::uint32_t> words = gpu_.stage<std::uint32_t>(arguments_label, words_.size());
    std::ranges::copy(words_, words.values.begin());

    const Plan::Node& root = plan_->nodes[members.back()];
    const auto [size, scale] = static_cast<Extent>(picture(members.back()));
    const glm::vec2 sides(size.width, size.height);
    pass.dispatch(pipeline, gpu::cover(size, {kernel_group_width * block, kernel_group_height * block}),
                  KernelConstants{.words = words.address,
                                  .target = pass.write(images_[members.back()]),
                                  .linearize = root.form != root.record->structure.op->gives ? 1U : 0U,
                                  .size = {static_cast<int>(size.width), static_cast<int>(size.height)},
                                  .texel = {1 / sides.x, 1 / sides.y},
                                  .aspect = sides.x / sides.y,
                                  .per_aspect = sides.y / sides.x,
                                  .scale = static_cast<float>(scale)});
}

void Dispatcher::alone(const Plan& plan, std::span<const gpu::Image> images, std::uint32_t node) {
    plan_ = &plan;
    images_ = images;
    const Operator& op = *plan.nodes[node].record->structure.op;
    dispatch({&node, 1}, op.label, gpu_.pipeline(*op.shader), 1);
}

void Dispatcher::fused(const Plan& plan, std::span<const gpu::Image> images, const Plan::Group& group) {
    plan_ = &plan;
    images_ = images;
    dispatch(plan.members(group), fused_label, group.kernel->pipeline, group.kernel->recipe.block);
}

void Dispatcher::painted(const Plan& plan, std::span<const gpu::Image> images, std::uint32_t node) {
    plan_ = &plan;
    images_ = images;
    pictures_.clear();
    for (const Plan::Use& use : plan.uses(plan.nodes[node])) {
        Picture& input = pictures_.emplace_back(picture(use.node));
        if (use.node != Plan::none) {
            const Plan::Node& read = plan.nodes[use.node];
            const std::array<std::uint64_t, 4> identity{std::bit_cast<std::uint64_t>(read.wire), read.record->changed,
                                                        read.record->kept.drawn, input.size.area()};
            input.version = hash(std::as_bytes(std::span(identity)));
        }
    }
    Picture target = picture(node);
    target.detail = plan.groups[plan.nodes[node].group].detail;
    plan.nodes[node].record->structure.painter->paint(gpu_, pictures_, target);
}

} // namespace ghost::image

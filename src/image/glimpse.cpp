#include "image/glimpse.hpp"

#include "image/feedback.hpp"
#include "image/pull.hpp"
#include "image/scaling/scales.hpp"

#include <algorithm>

namespace ghost::image {

Glimpse::Glimpse(Compositor& compositor)
    : compositor_(compositor), stages_(Feedback(compositor).stages_),
      pull_(std::make_unique<Pull>(stages_, stages_.main->fusion(), false)) {}

Glimpse::~Glimpse() = default;

bool Glimpse::exists(Wire stage) const { return stages_.pool.find(stage) != nullptr; }

void Glimpse::look_at(std::span<const Wire> stages) {
    Plan& plan = pull_->plan;
    plan.build(stages_, stages, false, compositor_.quality().sheds);
    versions_.clear();
    for (const Plan::Node& node : plan.nodes) { // A branch that is not shown has not heard of changes further up.
        std::uint64_t version = node.record->changed;
        for (const Plan::Use& use : plan.uses(node)) {
            version = std::max(version, use.node == Plan::none ? 0 : versions_[use.node]);
        }
        versions_.push_back(version);
    }
}

Size Glimpse::size(Wire stage) const { return stages_[stage].extent.size; }

std::uint64_t Glimpse::version(Wire stage) const { return versions_[pull_->plan.node_of(stage)]; }

void Glimpse::borrow() {
    Plan& plan = pull_->plan;
    const Pull& main = *stages_.main;
    pull_->lent.assign(plan.nodes.size(), {});
    for (std::uint32_t index = 0; index < plan.nodes.size(); ++index) {
        Plan::Node& node = plan.nodes[index];
        const std::uint32_t shown = main.plan.node_of(node.wire);
        // Whatever can read an encoded image can also read a linear one.
        if (node.group != Plan::none && shown != Plan::none && main.in_memory(shown) &&
            (main.plan.nodes[shown].form == Form::linear || node.form == Form::encoded)) {
            node.form = main.plan.nodes[shown].form;
            pull_->lent[index] = main.image(node.wire);
        }
    }
}

void Glimpse::shrink(std::uint32_t side, const HasState& has_state) {
    Plan& plan = pull_->plan;
    feeds_painter_.assign(plan.nodes.size(), false);
    for (std::size_t index = plan.nodes.size(); index-- > 0;) {
        const Plan::Node& node = plan.nodes[index];
        if (node.group == Plan::none || pull_->lent[index]) {
            continue;
        }
        // A painter of the show's own keeps things at the size at which it is shown, its inputs among them.
        const Record& record = *node.record;
        const bool painted = node.kind() == Kind::painted;
        const bool shown = stages_.main->plan.node_of(record.part_of ? record.part_of : node.wire) != Plan::none;
        const bool whole = shown ? painted || feeds_painter_[index] : painted && has_state(node.wire);
        Plan::Group& group = plan.groups[node.group];
        group.period = 1;
        if (!whole) {
            const auto longest = static_cast<float>(std::max(record.extent.size.width, record.extent.size.height));
            group.scale = std::min(group.scale, static_cast<float>(std::max(side, 256U)) / longest);
        }
        for (const Plan::Use& use : plan.uses(node)) {
            if (use.node != Plan::none && (painted || whole)) {
                feeds_painter_[use.node] = true;
            }
        }
    }
}

bool Glimpse::prepare(std::span<const Wire> stages, std::uint32_t side, Size picture, const HasState& has_state) {
    set_scales(pull_->plan, compositor_.quality(), picture);
    borrow();
    shrink(side, has_state);
    pull_->schedule(stages, {}, 0);
    const bool drawable = pull_->drawable();
    return can_resample(stages_.gpu) && drawable;
}

void Glimpse::draw() { pull_->draw(); }

Glimpse::Seen Glimpse::seen(Wire stage) const {
    return {pull_->image(stage), pull_->plan.nodes[pull_->plan.node_of(stage)].form == Form::encoded};
}

} // namespace ghost::image

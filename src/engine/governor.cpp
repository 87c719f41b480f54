#include "engine/governor.hpp"

#include "engine/guard/qualities.hpp"
#include "guard/trace.hpp"
#include "scene/renderer.hpp"
#include "scene/world.hpp"

namespace ghost::engine {
namespace {

/// Of each side of what 3D scenes draw.
double scene_scale(guard::Preset preset) {
    return guard::settings_of(preset).scale * scene::detail_under(std::to_underlying(preset));
}

} // namespace

Governor::Governor(Engine& engine, Board& board, std::function<void(std::string)> send)
    : engine_(engine), meter_(engine, GuardBoard::of(board).hitches), herald_(GuardBoard::of(board), std::move(send)) {
    const Decisions decisions = GuardBoard::of(board).decisions.read();
    gpu_.state = decisions.gpu;
    cpu_.state = decisions.cpu;
    presets_ = decisions.presets;
}

void Governor::new_program() {
    meter_.new_program();
    slowed_.clear();
    quality_of_.reset();
}

void Governor::reset() {
    gpu_.reset();
    cpu_.reset();
    presets_ = {};
    rehearser_.reset();
    settings_.reset();
}

void Governor::follow_settings() {
    const show::Settings::Guard& wanted = engine_.settings().guard;
    const double budget_ms = wanted.budget_ms > 0 ? wanted.budget_ms : 1000 / engine_.settings().fps;
    if (settings_ == wanted && gpu_rules_.budget_ms == budget_ms) {
        return;
    }
    settings_ = wanted;
    gpu_rules_ = guard::Rules::for_gpu(budget_ms, guard::ladder_of(wanted.ladder));
    gpu_.keep_to(gpu_rules_.ladder);
    if (!wanted.enabled) {
        gpu_.reset();
        cpu_.reset();
    }
    const guard::PresetGate before = presets_;
    presets_.ask(guard::preset_of(wanted.preset), budget_ms, wanted.enabled);
    gpu_.state.version += presets_ != before ? 1 : 0; // The frames in flight say nothing about it.
    if (presets_ != before) {
        rehearser_.reset();
    }
    quality_of_.reset();
    news_ = true;
}

void Governor::choose_quality() {
    quality_ = quality_of(presets_.active);
    if (presets_.pending() && rehearser_) {
        quality_.rehearsal = {std::to_underlying(presets_.wanted),
                              rehearser_->share() * guard::settings_of(presets_.wanted).scale};
    }
    for (const StepOwner& owner : step_owners()) {
        if (gpu_.state.has(owner.step)) {
            owner.take(quality_);
        }
    }
    for (const Owned& owned : gpu_.state.cuts.empty() ? std::span<const Owned>() : meter_.owners()) {
        if (const guard::Cut* cut = gpu_.state.find(owned.node->key)) {
            quality_.reductions.push_back({owned.stage, cut->scale(), cut->period()});
        }
    }
}

void Governor::slow_nodes(bool slow) {
    graph::Evaluator& evaluator = engine_.evaluator();
    std::erase_if(slowed_, [&](std::uint32_t node) {
        const guard::Cut* cut = cpu_.state.find(evaluator.netlist().nodes[node].key);
        evaluator.throttle(node, slow && cut != nullptr ? cut->period() : 1);
        return cut == nullptr;
    });
}

void Governor::before_draw(Draw draw, std::int64_t frame) {
    image::Compositor& images = engine_.images();
    follow_settings();
    if (quality_of_) { // So that this very frame can act on what has finished since the last.
        collect();
    }
    slow_nodes(draw != Draw::full);
    frame_ = frame;
    if (draw == Draw::full) {
        images.set_quality(full_quality(engine_.settings()));
        return;
    }
    if (std::exchange(quality_of_, images.plans()) != images.plans()) {
        choose_quality();
        images.prepare_scaling();
    }
    images.set_quality(quality_);
    if (draw == Draw::played) {
        FrameMeter::Frame& timed = meter_.start();
        timed.version = gpu_.state.version;
        timed.figures.frame = frame;
        timed.figures.budget_ms = static_cast<float>(gpu_rules_.budget_ms);
        for (const guard::Policy::Taken& taken : gpu_.state.taken) {
            timed.figures.steps.push_back(taken.step);
        }
    }
}

void Governor::end_turn() {
    follow_settings();
    if (meter_.running()) {
        judge_cpu(meter_.finish());
    }
    collect();
    if (std::exchange(news_, false)) {
        herald_.tell({gpu_.state, cpu_.state, presets_}, gpu_rules_.budget_ms, engine_.evaluator().netlist(), frame_);
    }
    guard::trace_end(meter_.running());
}

void Governor::collect() {
    while (const FrameMeter::Frame* frame = meter_.collect()) {
        judge_gpu(*frame);
        if (on_timed) {
            on_timed(frame->figures);
        }
    }
}

void Governor::judge_cpu(const FrameMeter::Frame& frame) {
    if (!engine_.settings().guard.enabled) {
        return;
    }
    const auto rules = guard::Rules::for_cpu(gpu_rules_.budget_ms);
    guard::Timing timing{cpu_.state.version, frame.figures.cpu_ms};
    if (cpu_.needs_loads(rules, timing.ms)) {
        timing.loads = meter_.cpu_loads(frame);
    }
    const bool was_at_ceiling = cpu_.state.at_ceiling;
    cpu_.judge(rules, timing);
    // It is not the ceiling while the GPU, whose times come late, is also over budget and has more to give up.
    const bool gpu_climbing =
        !gpu_.state.at_ceiling && (gpu_.state.over > 0 || gpu_.state.falling || gpu_.state.hold > 0);
    if (cpu_.state.at_ceiling && !was_at_ceiling &&
        (gpu_climbing || cpu_.state.over < 2 * guard::Policy::frames_to_climb)) {
        cpu_.state.at_ceiling = false;
        cpu_.state.version = timing.version;
    }
    news_ |= cpu_.state.version != timing.version;
    if (cpu_.state.cuts.empty()) {
        return;
    }
    // Only a node that has been seen to run can be slowed.
    const graph::Evaluator& evaluator = engine_.evaluator();
    for (const graph::Evaluator::Cost& cost : evaluator.costs()) {
        if (cpu_.state.find(evaluator.netlist().nodes[cost.node].key) != nullptr &&
            !std::ranges::contains(slowed_, cost.node)) {
            slowed_.push_back(cost.node);
        }
    }
}

void Governor::judge_preset(const FrameMeter::Frame& frame) {
    const double scenes_ms = meter_.scenes_ms();
    const double played_ms = frame.figures.gpu_ms - meter_.rehearsal_ms();
    if (!rehearser_ && scenes_ms > 0) {
        rehearser_.emplace();
        presets_.frames_left = guard::PresetGate::frames_to_judge;
    }
    if (rehearser_ && rehearser_->share() != 0) {
        if (std::exchange(missed_, engine_.world().missed_rehearsals) != engine_.world().missed_rehearsals) {
            rehearser_->start_over();
        }
        // A frame is not late until its period is over, whatever the budget. Some of a scene's cost is not by the
        // pixel.
        const double period_ms = std::max(gpu_rules_.budget_ms, 1000 / engine_.settings().fps);
        const double sides = scene_scale(presets_.wanted) / scene_scale(presets_.active);
        rehearser_->observe(meter_.rehearsal_ms(), (0.85 * period_ms) - played_ms, 0.7 * scenes_ms * sides * sides);
        quality_of_.reset();
        return;
    }
    presets_.judge(gpu_, {frame.version, played_ms - scenes_ms, meter_.gpu_loads(true)},
                   rehearser_ ? rehearser_->predicted_ms().value_or(0) : 0);
    news_ |= !presets_.pending();
    gpu_.state.version += presets_.active == presets_.wanted ? 1 : 0;
}

void Governor::judge_gpu(const FrameMeter::Frame& frame) {
    if (!engine_.settings().guard.enabled || frame.version != gpu_.state.version) {
        return;
    }
    if (presets_.pending()) {
        judge_preset(frame);
    }
    guard::Timing timing{frame.version, frame.figures.gpu_ms - (rehearser_ ? meter_.rehearsal_ms() : 0)};
    if (gpu_.needs_loads(gpu_rules_, timing.ms)) {
        timing.loads = meter_.gpu_loads();
    }
    for (const StepOwner& owner : step_owners()) {
        timing.idle[std::to_underlying(owner.step)] = owner.idle(engine_.images());
    }
    gpu_.judge(gpu_rules_, timing);
    if (gpu_.state.version != frame.version) {
        quality_of_.reset();
        news_ = true;
    }
}

} // namespace ghost::engine

#include "engine/guard/frame_meter.hpp"

#include "engine/guard/qualities.hpp"
#include "guard/trace.hpp"
#include "scene/renderer.hpp"
#include "scene/world.hpp"

#include <numeric>

namespace ghost::engine {
namespace {

using guard::Phase;

float& phase_ms(FrameMeter::Frame& frame, Phase phase) { return frame.figures.phase_ms[std::to_underlying(phase)]; }

float float_ms(Clock::duration duration) { return static_cast<float>(milliseconds(duration)); }

} // namespace

void FrameMeter::begin_turn() {
    guard::trace_phase(Phase::commands);
    turn_start_ = Clock::now();
    mark_ = {turn_start_, engine_.gpu().figures().wait_ms};
    running_ = false;
}

float FrameMeter::lap() {
    const Mark last = std::exchange(mark_, {Clock::now(), engine_.gpu().figures().wait_ms});
    const auto waited = static_cast<float>(mark_.wait_ms - last.wait_ms);
    phase_ms(current(), Phase::wait) += waited;
    return std::max(float_ms(mark_.time - last.time) - waited, 0.0F);
}

FrameMeter::Frame& FrameMeter::start() {
    Frame& frame = current() = {};
    running_ = true;
    phase_ms(frame, Phase::commands) = lap();
    const auto began = std::chrono::system_clock::now().time_since_epoch() - (mark_.time - turn_start_);
    frame.figures.unix_us = std::chrono::floor<std::chrono::microseconds>(began).count();
    phases_ = engine_.phases();
    frame.serial = engine_.gpu().serial();
    return frame;
}

void FrameMeter::before_submit() {
    guard::trace_phase(Phase::submit);
    if (running_) {
        Frame& frame = current();
        const float busy = lap();
        const float graph = std::min(float_ms(engine_.phases().graph - phases_.graph), busy);
        const float recording = float_ms(engine_.phases().record - phases_.record) - phase_ms(frame, Phase::wait);
        phase_ms(frame, Phase::graph) = graph;
        phase_ms(frame, Phase::record) = std::clamp(recording, 0.0F, busy - graph);
        phase_ms(frame, Phase::checkpoint) = busy - graph - phase_ms(frame, Phase::record);
    }
}

const FrameMeter::Frame& FrameMeter::finish() {
    Frame& frame = current();
    guard::Hitch& figures = frame.figures;
    phase_ms(frame, Phase::submit) = lap();
    figures.cpu_ms = std::reduce(figures.phase_ms.begin(), &phase_ms(frame, Phase::wait));
    frame.serial = frame.serial == engine_.gpu().serial() ? 0 : engine_.gpu().serial();
    const graph::Netlist& netlist = engine_.evaluator().netlist();
    for (const auto& [node, ms] : engine_.evaluator().costs()) {
        if (ms >= figures.budget_ms / 100) {
            figures.cpu_nodes.offer(netlist.path(netlist.nodes[node].entry), ms);
        }
    }
    ++next_;
    return frame;
}

const FrameMeter::Frame* FrameMeter::collect() {
    gpu::Gpu& gpu = engine_.gpu();
    while (oldest_ != next_) {
        Frame& frame = frames_[oldest_ % frames_.size()];
        const gpu::FrameTimes* times = frame.serial == 0 ? nullptr : gpu.frame_times(frame.serial);
        const bool known = frame.serial == 0 || times != nullptr;
        // Two frames are in flight at most, so an older one went with its device.
        if (!known && gpu.serial() - frame.serial < 2 && next_ - oldest_ < frames_.size() - 1) {
            break;
        }
        ++oldest_;
        passes_ = times != nullptr ? times->passes : std::span<const gpu::PassTime>();
        settle(frame);
        if (known) {
            return &frame;
        }
    }
    return nullptr;
}

void FrameMeter::settle(Frame& frame) {
    guard::Hitch& figures = frame.figures;
    for (const gpu::PassTime& pass : passes_) {
        figures.gpu_ms += static_cast<float>(pass.ms);
    }
    guard::trace_frame(figures.cpu_ms, figures.gpu_ms);
    if (figures.frame_ms() >= guard::Hitch::least_share * figures.budget_ms) {
        name_gpu_costs(frame);
        hitches_.add(figures);
        guard::trace_hitch(figures);
    }
}

void FrameMeter::name_gpu_costs(Frame& frame) {
    for (auto pass = passes_.begin(); pass != passes_.end(); ++pass) {
        const auto alike = [&](const auto& other) { return other.label == pass->label; };
        if (std::find_if(passes_.begin(), pass, alike) == pass) {
            const auto add = [&](double sum, const auto& other) { return alike(other) ? sum + other.ms : sum; };
            frame.figures.passes.offer(pass->label.name(),
                                       static_cast<float>(std::accumulate(pass, passes_.end(), 0.0, add)));
        }
    }
    split_by_node();
    const graph::Netlist& netlist = engine_.evaluator().netlist();
    for (std::size_t index = 0; index < owners_.size(); ++index) {
        if (const float ms = parts_[index * 2].ms + parts_[(index * 2) + 1].ms; ms > 0) {
            frame.figures.gpu_nodes.offer(netlist.path(owners_[index].node->entry), ms);
        }
    }
}

std::span<const Owned> FrameMeter::owners() {
    if (std::exchange(owners_of_, engine_.images().plans()) != engine_.images().plans()) {
        owners_ = find_owners(engine_.evaluator());
        parts_.reserve((owners_.size() + 1) * 2);
        loads_.reserve(parts_.capacity());
    }
    return owners_;
}

bool FrameMeter::is_rehearsed(const gpu::PassTime& pass) const {
    // These are done once for all who draw a scene, and so a rehearsal does not repeat them.
    constexpr std::array<std::string_view, 4> shared{"scene.upload", "scene.place", "scene.deform", "scene.textures"};
    const auto owns = [&](const scene::Renderer* renderer) { return renderer->rehearses_for(pass.owner); };
    return is_of_scene(pass.label) && !std::ranges::contains(shared, pass.label.name()) &&
           std::ranges::any_of(engine_.world().renderers, owns);
}

double FrameMeter::rehearsal_ms() const {
    return std::accumulate(passes_.begin(), passes_.end(), 0.0, [](double sum, const gpu::PassTime& pass) {
        return pass.owner == image::Rehearsal::owner ? sum + pass.ms : sum;
    });
}

double FrameMeter::scenes_ms() const {
    return std::accumulate(passes_.begin(), passes_.end(), 0.0, [this](double sum, const gpu::PassTime& pass) {
        return is_rehearsed(pass) ? sum + pass.ms : sum;
    });
}

void FrameMeter::split_by_node(bool without_scenes) {
    const std::span<const Owned> all = owners();
    parts_.assign((all.size() + 1) * 2, {});
    for (const gpu::PassTime& pass : passes_) {
        if (pass.owner == image::Rehearsal::owner || (without_scenes && is_rehearsed(pass))) {
            continue;
        }
        const image::Work work = engine_.images().work(pass.owner);
        const Owned* owner = work.lead ? find_owner(all, work.lead.index) : nullptr;
        guard::Load& part = parts_[((owner != nullptr ? owner - all.data() : all.size()) * 2) + (work.moving ? 1 : 0)];
        const auto ms = static_cast<float>(pass.ms);
        part.node = owner != nullptr && work.moving ? owner->node->key : 0;
        part.ms += ms;
        for (const StepOwner& step : step_owners()) {
            float& mean = part.saves[std::to_underlying(step.step)];
            mean += ms > 0 ? (step.saves(work, pass.label) - mean) * ms / part.ms : 0;
        }
    }
}

std::span<const guard::Load> FrameMeter::gpu_loads(bool without_scenes) {
    split_by_node(without_scenes);
    loads_.clear();
    std::ranges::copy_if(parts_, std::back_inserter(loads_), [](const guard::Load& part) { return part.ms > 0; });
    return loads_;
}

std::span<const guard::Load> FrameMeter::cpu_loads(const Frame& frame) {
    graph::Evaluator& evaluator = engine_.evaluator();
    loads_.clear();
    for (const auto& [node, ms] : evaluator.costs()) {
        // Those left out are too cheap to matter, and may be very many.
        if (ms >= std::max(frame.figures.cpu_ms, frame.figures.budget_ms) / 1000) {
            loads_.push_back({evaluator.throttle(node, 1) ? evaluator.netlist().nodes[node].key : 0, ms});
        }
    }
    return loads_;
}

} // namespace ghost::engine

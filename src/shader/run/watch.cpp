#include "shader/run/watch.hpp"

#include "gpu/feature.hpp"
#include "shader/run/kernels.h"
#include "shaders/effect_renew.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <thread>

namespace ghost::shader {
namespace {

/// Of a live frame, for all its guarded passes together.
constexpr double budget_share = 0.8;
/// A CPU's threads are often held up for longer than a frame, and most shaders take longer. PerfGuard sees to those.
constexpr double least_cpu_allowance_ms = 100;
constexpr double exact_limit_ms = 20'000;
/// For an exact pass in a frame whose time is spent, or of a shader that has just failed.
constexpr double exact_grace_ms = 1000;

constexpr double slice_ms = 100;
constexpr std::uint32_t most_leaders = 4096;

/// Until it is measured, a device is taken to do this many operations in a nanosecond.
double assumed_speed(const gpu::Gpu& gpu) { return gpu.is_cpu() ? 4.0 * std::thread::hardware_concurrency() : 400; }

std::uint32_t words_of(const Effect& effect) {
    return verdict_words + static_cast<std::uint32_t>(effect.passes.size() * sizeof(Stamp) / sizeof(std::uint32_t));
}

} // namespace

Watch::Watch(Supplies& supplies, const Effect& effect, gpu::Label label)
    : supplies_(supplies), effect_(effect), label_(label),
      guarded_(std::ranges::any_of(effect.passes, [](const EffectPass& pass) { return pass.hardened.guarded; })),
      clock_(supplies.gpu.has(gpu::Feature::shader_clock)), own_label_(clock_ ? nullptr : supplies.lend_label()),
      quantum_ticks_(quantum / (assumed_speed(supplies.gpu) * count_tick_ns)), pace_(supplies.gpu.is_cpu()) {
    pending_.reserve(8);
    full_ms_.reserve(effect.passes.size());
}

std::uint32_t Watch::ticks(double ms) const {
    const double tick_ns = clock_ ? supplies_.gpu.tick_ns() * (1U << clock_shift) : count_tick_ns;
    return static_cast<std::uint32_t>(std::min(ms * 1e6 / tick_ns, 0x1.8p30));
}

void Watch::start_afresh() {
    ++attempt_;
    fresh_ = true;
    describe();
}

void Watch::describe() {
    trouble_.clear();
    if (exact_ && failed_) {
        trouble_ = fmt::format("the shader is too slow: it did not finish a frame within the limit of {:g} s",
                               exact_limit_ms / 1000);
    } else if (frozen()) {
        trouble_ = "the shader is too slow even at its lowest resolution, and is frozen on its last whole picture";
    } else if (scale() < 1) {
        trouble_ =
            fmt::format("the shader is too slow for {:.3g} ms a frame, and is drawn at {:.0f}% of its resolution",
                        allowance_ms_, 100 * scale());
    }
}

bool Watch::begin(const Job& job) {
    if (!guarded_) {
        return true;
    }
    gpu::Gpu& gpu = supplies_.gpu;
    const double live_ms = std::max(budget_share * job.budget_ms, gpu.is_cpu() ? least_cpu_allowance_ms : 0);
    allowance_ms_ = job.exact ? exact_limit_ms : std::min(live_ms, exact_grace_ms);
    if (std::exchange(exact_, job.exact) != exact_) {
        failed_ = false;
        start_afresh();
    }
    if (frozen()) {
        fresh_ = pace_.retry_due(Clock::now());
        if (!fresh_) {
            return false;
        }
        pace_.retried(Clock::now());
    }
    for (Held<gpu::Buffer>& each : verdicts_) {
        provide(gpu, each, words_of(effect_) * sizeof(std::uint32_t));
    }
    if (fresh_) {
        gpu.fill(label_, verdict());
    }
    fresh_ = true; // In case the painting fails before its end.
    return true;
}

void Watch::allow(std::uint32_t pass, Size places, double crowd, PassConstants& constants) const {
    std::uint32_t stride = 1;
    const auto leaders = [&] {
        const gpu::Groups count = gpu::cover(places, {stride, stride});
        return static_cast<double>(count.x) * count.y;
    };
    while (leaders() > most_leaders) {
        stride *= 2;
    }
    const double last_ms = full_ms_.empty() ? 0 : full_ms_[pass] * scale() * scale();
    const double most_ms = frozen() ? allowance_ms_ / 4 : (exact_ && failed_ ? exact_grace_ms : allowance_ms_);
    constants.stamp = pass;
    constants.leader_mask = stride - 1;
    constants.allowance = ticks(allowance_ms_);
    constants.usual = ticks(exact_ ? exact_grace_ms : (1.5 * last_ms) + (allowance_ms_ / 16));
    constants.most = ticks(most_ms);
    constants.quantum_ticks = static_cast<std::uint32_t>(std::max(std::round(quantum_ticks_), 1.0));
    constants.cost = effect_.passes[pass].hardened.cost;
    constants.leader_ticks =
        static_cast<float>(quantum_ticks_ / quantum * crowd * static_cast<double>(places.area()) / leaders());
}

std::uint32_t Watch::slices(std::uint32_t pass) const {
    if (!exact_ || !effect_.passes[pass].hardened.guarded) {
        return 1;
    }
    if (full_ms_.empty()) {
        return effect_.passes[pass].hardened.unbounded ? 16 : 1;
    }
    return static_cast<std::uint32_t>(std::max(std::ceil(full_ms_[pass] / slice_ms), 1.0));
}

void Watch::end() {
    if (!guarded_) {
        return;
    }
    gpu::Gpu& gpu = supplies_.gpu;
    const std::uint32_t words = words_of(effect_);
    gpu::Pass pass = gpu.pass(label_);
    pass.dispatch(
        gpu.pipeline(shaders::effect_renew), {},
        RenewConstants{pass.read(verdict()), pass.write(*verdicts_[1]), pass.write(supplies_.next_ledger()), words});
    const std::uint64_t serial = gpu.serial() + 1;
    shared_serial_ = !pending_.empty() && pending_.back().serial == serial ? serial : shared_serial_;
    pending_.emplace_back(gpu.read_back(label_, verdict(), 0, words * sizeof(std::uint32_t)), serial, attempt_,
                          scale() * scale());
    std::swap(verdicts_[0], verdicts_[1]);
    fresh_ = false;
}

void Watch::calibrate(std::uint64_t serial, double estimated_ms) {
    const gpu::FrameTimes* times = clock_ || serial == shared_serial_ ? nullptr : supplies_.gpu.frame_times(serial);
    double ms = 0;
    for (const gpu::PassTime& pass : times != nullptr ? std::span(times->passes) : std::span<const gpu::PassTime>()) {
        ms += pass.label == label() ? pass.ms : 0;
    }
    // Little work says nothing of the speed. The root damps a frame that something else held up.
    if (ms > 0 && estimated_ms > std::min(allowance_ms_, least_cpu_allowance_ms) / 32) {
        quantum_ticks_ = std::max(quantum_ticks_ * std::clamp(std::sqrt(ms / estimated_ms), 0.25, 2.0), 1.0);
    }
}

bool Watch::hear(const Pending& pending) {
    const std::span<const std::byte> bytes = pending.verdict.wait();
    const bool cut = bytes[0] != std::byte{};
    if (pending.attempt != attempt_) {
        return cut;
    }
    const double ms_per_tick = 1000.0 / ticks(1000);
    double total_ms = 0;
    full_ms_.clear();
    for (std::size_t pass = 0; pass < effect_.passes.size(); ++pass) {
        Stamp stamp{};
        std::memcpy(&stamp, &bytes[(verdict_words * sizeof(std::uint32_t)) + (pass * sizeof stamp)], sizeof stamp);
        total_ms += stamp.elapsed * ms_per_tick;
        full_ms_.push_back(stamp.elapsed * ms_per_tick / pending.pixels);
    }
    calibrate(pending.serial, total_ms);
    const auto before = std::tuple(pace_.step(), pace_.frozen(), failed_);
    if (cut) {
        full_ms_.clear();
    }
    if (exact_) {
        failed_ = cut;
    } else if (cut) {
        pace_.cut(Clock::now());
    } else {
        pace_.whole(total_ms / allowance_ms_, Clock::now());
    }
    if (cut || before != std::tuple(pace_.step(), pace_.frozen(), failed_)) {
        start_afresh();
    }
    return cut;
}

Watch::News Watch::poll() {
    News news;
    try {
        for (; !pending_.empty() && pending_.front().verdict.ready(); pending_.erase(pending_.begin())) {
            const bool current = pending_.front().attempt == attempt_;
            const bool cut = hear(pending_.front());
            news.whole |= !cut;
            news.cut |= cut && current;
        }
    } catch (const Error&) { // The frame was not drawn, which is reported elsewhere.
        forget();
        start_afresh();
    }
    if (const int step = pace_.step(); step > 0 && !exact_) {
        if (pace_.rise(Clock::now()); pace_.step() != step) {
            start_afresh();
        }
    }
    return news;
}

bool Watch::wants_painting() const {
    return guarded_ && !exact_ && attempt_ > 0 && (frozen() ? pace_.retry_due(Clock::now()) : fresh_);
}

} // namespace ghost::shader

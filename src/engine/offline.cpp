#include "engine/offline.hpp"

#include "base/log.hpp"
#include "engine/control/replay.hpp"
#include "engine/guard/qualities.hpp"
#include "engine/time/conductor.hpp"
#include "graph/link.hpp"
#include "nodes/preload.hpp"
#include "nodes/registry.hpp"
#include "nodes/shaders/shaders.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ghost::engine {

graph::Netlist Offline::link() {
    graph::Netlist netlist = graph::link(show_, nodes::registry(), library_);
    std::string faults;
    for (const show::Problem& problem : netlist.problems) {
        if (problem.kind != show::Problem::Kind::warning) {
            faults += (faults.empty() ? "" : "\n") + problem.text();
        } else if (warned_.insert(problem.text()).second) {
            log::warning("{}", problem.text());
        }
    }
    if (!faults.empty()) {
        throw Error(faults);
    }
    return netlist;
}

bool Offline::relink() {
    for (const graph::PinRequest& request : engine_->pin_requests().take()) {
        library_.declarations().grant(request);
    }
    Program program = engine_->compile(show_.settings(), link());
    engine_->swap(program);
    return true;
}

Offline::Offline(const show::Document& show, Options options, Clock::time_point began) : show_(show), began_(began) {
    graph::Netlist netlist = link();
    options.pictures = nodes::named_pictures(netlist);
    engine_ = std::make_unique<Engine>(std::move(options));
    Program program = engine_->compile(show.settings(), std::move(netlist));
    engine_->swap(program);
    engine_->relink_through([this] { return relink(); });
    engine_->images().set_quality(full_quality(show.settings()));
}

void Offline::run(std::int64_t frames, double start, const std::function<Clock::duration(std::int64_t, bool)>& each) {
    later_frames_.reserve(std::min<std::int64_t>(frames, 1 << 22));
    clock::Timeline timeline(engine_->settings(), start);
    Conductor conductor(timeline);
    conductor.retime(engine_->settings(), engine_->evaluator().netlist().folder);
    Clock::time_point mark = began_;
    for (std::int64_t index = 0; index < frames; ++index) {
        const bool changed = engine_->run(replay_ != nullptr ? next_replayed() : conductor.step(), Patience::exact);
        engine_->pin_requests().take(); // Those that needed no link would only pile up.
        if (!conductor.error().empty()) {
            fail("frame {}: {}", index, conductor.error());
        }
        check_nodes(index);
        if (each) {
            engine_->phases().wait += each(index, changed);
        }
        engine_->submit();
        check_nodes(index);
        if (index == 0 || index + 1 == frames) { // So that the timed frames hold their own GPU work, and all of it.
            const Clock::time_point finishing = Clock::now();
            engine_->gpu().finish();
            engine_->phases().record += Clock::now() - finishing;
            engine_->shaders().poll(); // Only now is it known whether a pass was cut.
            check_nodes(index);
        }
        const Clock::time_point now = Clock::now();
        if (index == 0) {
            first_frame_ = now - mark;
            engine_->phases() = {};
            engine_->gpu().reset_figures();
        } else {
            later_frames_.push_back(now - mark);
        }
        mark = now;
    }
}

graph::Frame Offline::next_replayed() {
    return replay_->next({*engine_, show_, library_, [this] {
                              relink();
                              engine_->images().set_quality(full_quality(show_.settings()));
                          }});
}

void Offline::check_nodes(std::int64_t frame) {
    if (const std::uint64_t version = engine_->errors_version(); version != errors_version_) {
        errors_version_ = version;
        std::string text;
        for (const NodeError& error : engine_->errors()) {
            text +=
                fmt::format("{}frame {}: node \"{}\": {}", text.empty() ? "" : "\n", frame, error.node, error.message);
        }
        if (!text.empty()) {
            throw Error(text);
        }
    }
}

Report Offline::report() {
    constexpr double mebibyte = 1 << 20;
    gpu::Gpu& gpu = engine_->gpu();
    Report report{.gpu = gpu.name(),
                  .frames = std::ssize(later_frames_) + 1,
                  .first_frame_ms = milliseconds(first_frame_),
                  .gpu_memory_mb = static_cast<double>(gpu.memory_bytes()) / mebibyte};
    if (!later_frames_.empty()) {
        const auto count = static_cast<double>(later_frames_.size());
        std::ranges::sort(later_frames_);
        const auto percentile = [&](double share) {
            return milliseconds(later_frames_[static_cast<std::size_t>(std::ceil(share * count)) - 1]);
        };
        report.frame_ms = {milliseconds(std::reduce(later_frames_.begin(), later_frames_.end())) / count,
                           percentile(0.5), percentile(0.95), percentile(0.99), percentile(1)};
        const Phases& phases = engine_->phases();
        const gpu::Figures& figures = gpu.figures();
        auto& cpu = report.cpu_ms;
        const double gpu_wait = std::min(figures.wait_ms, milliseconds(phases.record));
        cpu.graph = milliseconds(phases.graph) / count;
        cpu.record = (milliseconds(phases.record) - gpu_wait) / count;
        cpu.wait = (milliseconds(phases.wait) + gpu_wait) / count;
        cpu.untimed = report.frame_ms.mean - cpu.graph - cpu.record - cpu.wait;
        const auto rates = [count](const std::vector<gpu::Total>& totals) {
            Report::Breakdown parts;
            for (const gpu::Total& total : totals) {
                parts.emplace_back(total.label.name(), total.amount / count);
            }
            return parts;
        };
        report.gpu_ms = rates(figures.gpu_ms);
        report.uploads = rates(figures.upload_bytes);
        report.dispatches_per_frame = static_cast<double>(figures.dispatches) / count;
    }
    report.state_hash = engine_->state_hash()();
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    report.peak_rss_mb = static_cast<double>(usage.ru_maxrss) * 1024 / mebibyte;
    return report;
}

} // namespace ghost::engine

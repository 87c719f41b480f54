#include "cli/bench/workload.hpp"
#include "engine/gpu_checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::cli::bench {
namespace {

std::string checkpoint_show(const Setup& setup) {
    ShowText show(setup.size, fmt::format("mix{}", setup.count - 1));
    std::string last = show.add("first", "image.solid", R"("color": [1, 0.5, 0.25, 1])");
    for (std::uint32_t loop = 0; loop < setup.count; ++loop) {
        const std::string past = show.add(fmt::format("past{}", loop), "image.feedback",
                                          fmt::format(R"("image": {{"from": "mix{}"}})", loop));
        last = show.add(fmt::format("mix{}", loop), "image.blend",
                        fmt::format(R"("a": {}, "b": {}, "opacity": 0.01)", past, last));
    }
    return std::move(show).finish();
}

/// Runs at the show's rate, since checkpoints go by the time. Their share of that time is their share of each frame.
Result measure_checkpoint(const Setup& setup) {
    engine::Offline offline(show::Document::parse(checkpoint_show(setup), "benchmark.json"), {.gpu = setup.gpu},
                            Clock::now());
    gpu::Gpu& gpu = offline.engine().gpu();
    SharedMemory memory("ghostlight-benchmark");
    engine::GpuCheckpoint checkpoint(offline.engine(), memory);
    Clock::time_point start;
    Clock::duration recording{};
    double worst_gpu_ms = 0;
    offline.run(setup.frames, 0, [&](std::int64_t frame, bool /*changed*/) {
        if (frame == 0) {
            return Clock::duration{};
        }
        const Clock::time_point drawn = Clock::now();
        start = frame == 1 ? drawn : start;
        checkpoint.sent();
        std::this_thread::sleep_until(start +
                                      from_seconds(static_cast<double>(frame) / offline.engine().settings().fps));
        const Clock::time_point woke = Clock::now();
        checkpoint.record(frame + 1, false);
        recording += Clock::now() - woke;
        double ms = 0;
        for (const gpu::PassTime& pass : gpu.last_frame().passes) {
            ms += pass.label.name().starts_with("checkpoint") ? pass.ms : 0;
        }
        worst_gpu_ms = std::max(worst_gpu_ms, ms);
        return woke - drawn;
    });
    checkpoint.sent();
    checkpoint.conclude();

    Result result{offline.report()};
    double gpu_ms = 0;
    for (const auto& [pass, ms] : result.report.gpu_ms) {
        gpu_ms += pass.starts_with("checkpoint") ? ms : 0;
    }
    const double cpu_ms = milliseconds(recording) / static_cast<double>(setup.frames);
    if (Clock::now() - start > engine::GpuCheckpoint::period) {
        const auto saved = static_cast<double>(engine::CheckpointStore(memory).entries().size());
        result.quality = {at_least("images_saved", saved, setup.count)};
    }
    result.targets = {{"checkpoint_gpu_ms", gpu_ms},
                      {"checkpoint_cpu_ms", cpu_ms},
                      {"worst_gpu_ms", worst_gpu_ms},
                      at_most("share_of_frame", (gpu_ms + cpu_ms) / std::max(result.report.frame_ms.mean, 1e-3), 0.03)};
    return result;
}

} // namespace

std::span<const Workload> checkpoint_workloads() {
    static constexpr std::array<Workload, 1> all{{{"checkpoint",
                                                   "feedback loops at 60 Hz, with their rolling checkpoint",
                                                   1,
                                                   360,
                                                   {1920, 1080},
                                                   checkpoint_show,
                                                   measure_checkpoint}}};
    return all;
}

} // namespace ghost::cli::bench

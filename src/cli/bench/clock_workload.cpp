#include "cli/bench/clock_signals.hpp"
#include "cli/bench/clock_trial.hpp"
#include "cli/bench/workload.hpp"
#include "clock/ltc.hpp"

#include <algorithm>
#include <ctime>

namespace ghost::cli::bench {
namespace {

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

std::string clock_show(const Setup& setup) {
    ShowText show(setup.size, "flash");
    show.add("flash", "image.solid", R"("color": )" + show.add("pulse", "time.pulse"));
    return std::move(show).finish();
}

void measure_decoding(Result& result) {
    constexpr int frames = 25 * 60;
    LtcSignal signal(TimecodeRate::fps_25, {1});
    signal.play(frames);
    clock::LtcDecoder decoder(48000);
    const double start = cpu_seconds();
    const std::span<const clock::LtcFrame> found = decoder.decode(signal.samples);
    result.targets.push_back({"ltc_times_real_time", decoder.seconds() / (cpu_seconds() - start)});
    const auto right = std::ranges::count_if(found, [](const clock::LtcFrame& frame) {
        return std::abs(seconds_of(frame.label, TimecodeRate::fps_25) - 3600 - frame.start) < 1e-3;
    });
    result.quality.push_back(at_least("ltc_frames_decoded", static_cast<double>(right), frames - 2));
}

Result measure_clock(const Setup& setup) {
    using enum clock::Source;
    const std::vector<std::vector<clock::Source>> rooms{{ltc},  {mtc}, {link},
                                                        {midi}, {tap}, {ltc, mtc, link, midi, tap}};
    ClockTrial::Result worst{.locked_share = 1};
    double slowest = 0;
    for (const auto& sources : rooms) {
        const double start = cpu_seconds();
        const ClockTrial::Result trial = ClockTrial{sources, static_cast<double>(setup.count)}.run();
        slowest = std::max(slowest, (cpu_seconds() - start) / static_cast<double>(trial.frames));
        worst.locked_error_ms = std::max({worst.locked_error_ms, trial.locked_error_ms, trial.settled_error_ms});
        worst.worst_advance = std::max(worst.worst_advance, trial.worst_advance);
        worst.locked_share = std::min(worst.locked_share, trial.locked_share);
        worst.handovers += trial.handovers;
        worst.jumps += trial.jumps;
    }
    Result result;
    result.quality = {at_most("phase_error_ms", worst.locked_error_ms, 1),
                      at_most("worst_advance", worst.worst_advance, 0.05),
                      at_most("jumps", static_cast<double>(worst.jumps), 0),
                      at_least("handovers", static_cast<double>(worst.handovers), 500.0 * setup.count),
                      at_least("locked_share", worst.locked_share, 0.8)};
    result.targets = {{"cpu_us_per_frame", 1e6 * slowest}};
    measure_decoding(result);
    return result;
}

} // namespace

std::span<const Workload> clock_workloads() {
    static constexpr std::array<Workload, 1> all{{{"clock",
                                                   "count simulated hours of each source, with jitter and dropouts",
                                                   6,
                                                   60,
                                                   {1920, 1080},
                                                   clock_show,
                                                   measure_clock}}};
    return all;
}

} // namespace ghost::cli::bench

#include "cli/bench/player.hpp"
#include "cli/bench/workload.hpp"

#include <fmt/format.h>

#include <thread>

namespace ghost::cli::bench {
namespace {

constexpr std::int64_t frames_before_jump = 30;
constexpr double period_ms = 1000.0 / 60;

std::string loaded_show(const Setup& setup, double ms) {
    ShowText show(setup.size, "load");
    const std::string time = show.add("time", "time.clock");
    const std::string board = show.add("board", "image.checker");
    const std::string turned =
        show.add("turned", "image.transform", fmt::format(R"("image": {}, "rotate": {})", board, time));
    show.add("load", "debug.gpu_load", fmt::format(R"("image": {}, "ms": {})", turned, ms));
    return std::move(show).finish();
}

std::string guard_show(const Setup& setup) { return loaded_show(setup, setup.count * period_ms); }

/// Returns the ms of each frame from the jump on.
std::vector<double> play_through_jump(engine::Engine& engine, const Setup& setup, Clock::duration& guard_time) {
    Player player(engine);
    std::vector<double> times(setup.frames);
    player.governor.on_timed = [&](const guard::Hitch& figures) {
        if (const std::int64_t index = figures.frame - frames_before_jump; index >= 0 && index < setup.frames) {
            times[index] = figures.frame_ms();
        }
    };
    const auto jump = engine.evaluator().netlist().edit(show::Document::parse(guard_show(setup), ""), "load", "ms");
    Clock::time_point due = Clock::now();
    for (std::int64_t frame = 0; frame < frames_before_jump + setup.frames + 2; ++frame) {
        std::this_thread::sleep_until(due);
        due = std::max(due + from_seconds(period_ms / 1000), Clock::now());
        if (jump && frame == frames_before_jump) {
            engine.evaluator().apply(*jump);
        }
        player.play_frame();
    }
    guard_time = player.guard_time;
    return times;
}

Result measure_guard(const Setup& setup) {
    Setup unloaded = setup;
    unloaded.frames = frames_before_jump;
    engine::Offline offline = run(loaded_show(setup, 0), unloaded);
    Result result{offline.report()}; // Of the show without its load.
    Clock::duration guard_time{};
    const std::vector<double> times = play_through_jump(offline.engine(), setup, guard_time);
    // A frame whose time was missed counts as over budget.
    const auto back = std::ranges::find_if(times, [](double ms) { return ms > 0 && ms <= period_ms; });
    const auto over_later = std::count_if(back, times.end(), [](double ms) { return ms > period_ms; });
    result.quality = {at_least("worst_over_budget", std::ranges::max(times) / period_ms, setup.count / 4.0)};
    result.targets = {at_most("frames_over_budget", static_cast<double>(back - times.begin()), 6),
                      at_most("frames_over_later", static_cast<double>(over_later), 0),
                      {"last_frame_ms", times.back()},
                      {"guard_us_per_frame",
                       1000 * milliseconds(guard_time) / static_cast<double>(frames_before_jump + setup.frames)}};
    return result;
}

} // namespace

std::span<const Workload> guard_workloads() {
    static constexpr std::array<Workload, 1> all{{
        {"guard",
         "a playing show that jumps to count times its budget",
         4,
         120,
         {1920, 1080},
         guard_show,
         measure_guard},
    }};
    return all;
}

} // namespace ghost::cli::bench

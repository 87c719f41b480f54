#include "cli/bench/player.hpp"
#include "cli/bench/scene_shows.hpp"
#include "engine/guard/qualities.hpp"

#include <fmt/format.h>

namespace ghost::cli::bench {
namespace {

using guard::Step;

constexpr double period_ms = 1000.0 / 60;

/// The mean, in levels of 255.
double difference(const Pixels& one, const Pixels& other) {
    double sum = 0;
    for (std::size_t at = 0; at < one.size(); ++at) {
        sum += std::abs(std::to_integer<int>(one[at]) - std::to_integer<int>(other[at]));
    }
    return sum / (0.75 * static_cast<double>(one.size()));
}

/// In all the frames so far.
double busy_ms(gpu::Gpu& gpu) {
    gpu.finish();
    return std::ranges::fold_left(gpu.figures().gpu_ms, 0.0,
                                  [](double sum, const auto& pass) { return sum + pass.amount; });
}

struct Run {
    engine::Report report;
    double gpu_ms; ///< Of a frame in its second half.
    Pixels last;
};

Run run_with(std::string show, const Setup& setup, const std::function<void(image::Quality&)>& change) {
    engine::Offline offline(show::Document::parse(std::move(show), "benchmark.json"), {.gpu = setup.gpu}, Clock::now());
    gpu::Gpu& gpu = offline.engine().gpu();
    image::Quality quality = offline.engine().images().quality();
    change(quality);
    offline.engine().images().set_quality(quality);
    const std::int64_t timed = std::max<std::int64_t>(setup.frames / 2, 1);
    double untimed_ms = 0;
    offline.run(setup.frames, 0, [&](std::int64_t frame, bool /*changed*/) {
        // The figures start again after the first frame.
        untimed_ms = frame != 0 && frame == setup.frames - timed - 1 ? busy_ms(gpu) : untimed_ms;
        return Clock::duration();
    });
    const double timed_ms = busy_ms(gpu) - untimed_ms;
    return {offline.report(), timed_ms / static_cast<double>(timed), picture_of(offline)};
}

Result measure_ladder(const Setup& setup) {
    const Run full = run_with(scenes::ultra(setup), setup, [](image::Quality&) {});
    Result result{.report = full.report, .targets = {{"gpu_ms", full.gpu_ms}}, .pictures = {{"full", full.last}}};
    for (const engine::StepOwner& owner : engine::step_owners()) {
        const Run less = run_with(scenes::ultra(setup), setup, owner.take);
        const auto figure = [&](std::string_view what) { return fmt::format("{}_{}", name(owner.step), what); };
        result.quality.push_back(at_least(figure("differs"), difference(less.last, full.last), 1e-3));
        result.targets.push_back(at_least(figure("saves_ms"), full.gpu_ms - less.gpu_ms, 0.005 * full.gpu_ms));
        result.pictures.emplace_back(name(owner.step), less.last);
    }
    return result;
}

/// Lowers the budget a little on each frame until all steps are taken, and raises it until none is.
void squeeze(std::string_view title, const std::vector<std::string>& ladder, const Setup& setup, Result& result) {
    Setup warm = setup;
    warm.frames = std::min<std::int64_t>(setup.frames, 300);
    engine::Offline offline = run(scenes::ultra(setup), warm);
    result.report = offline.report();
    const double roomy_ms = 2 * result.report.frame_ms.p95;
    const double pace = std::pow(8.0, 2 / static_cast<double>(setup.frames));
    Player player(offline.engine());
    double late = 0;
    double over = 0;
    double worst_ms = 0;
    player.governor.on_timed = [&](const guard::Hitch& figures) {
        late += figures.frame_ms() > period_ms ? 1 : 0;
        over += figures.frame_ms() > figures.budget_ms ? 1 : 0;
        worst_ms = std::max<double>(worst_ms, figures.frame_ms());
    };
    show::Settings settings = offline.engine().settings();
    settings.guard.ladder = ladder;
    double budget_ms = roomy_ms;
    std::size_t most_taken = 0;
    std::size_t taken = 0;
    while ((most_taken < guard::step_count || taken != 0) && player.frames < 10 * setup.frames) {
        budget_ms = most_taken < guard::step_count ? budget_ms / pace : std::min(budget_ms * pace, roomy_ms);
        settings.guard.budget_ms = budget_ms;
        offline.engine().set_settings(settings);
        player.play_frame();
        taken = player.decisions().gpu.taken.size();
        most_taken = std::max(most_taken, taken);
    }
    const auto figure = [&](std::string_view what) { return fmt::format("{}_{}", title, what); };
    const auto frames = static_cast<double>(player.frames);
    result.quality.append_range(std::array{at_least(figure("steps_taken"), static_cast<double>(most_taken), 8),
                                           at_most(figure("steps_left"), static_cast<double>(taken), 0)});
    result.targets.append_range(std::array{at_most(figure("late"), late / frames, 0.01),
                                           Figure{figure("over_budget"), over / frames},
                                           Figure{figure("worst_ms"), worst_ms}, Figure{figure("frames"), frames}});
}

Result measure_squeeze(const Setup& setup) {
    Result result;
    squeeze("default", {}, setup, result);
    // With emergency_present last, nodes are softened and slowed as far as they go before it is taken.
    std::vector<std::string> ladder(show::guard_steps.begin(), show::guard_steps.end());
    std::swap(ladder[std::to_underlying(Step::splats_off)], ladder.back());
    squeeze("steps_only", ladder, setup, result);
    return result;
}

Result measure_presets(const Setup& setup) {
    Result result;
    for (const guard::Preset preset : {guard::Preset::high, guard::Preset::ultra}) {
        const Run real = run_with(scenes::any_preset(setup), setup,
                                  [&](image::Quality& quality) { quality = engine::quality_of(preset); });
        result.report = real.report;
        result.targets.push_back({fmt::format("{}_ms", name(preset)), real.gpu_ms});
        // Under the first budget it has to be refused, and a frame has little room to rehearse in.
        for (const auto& [title, share] : {std::pair("tight", 0.65), std::pair("roomy", 2.0)}) {
            Setup before = setup;
            before.frames = setup.frames * 3 / 4;
            engine::Offline offline = run(scenes::any_preset(setup), before);
            Player player(offline.engine(), static_cast<double>(before.frames) / 60);
            show::Settings settings = offline.engine().settings();
            settings.fps = 1000 / (share * real.gpu_ms);
            settings.guard.preset = name(preset);
            offline.engine().set_settings(settings);
            const Clock::time_point given_up = Clock::now() + std::chrono::minutes(2);
            while ((player.frames == 0 || player.decisions().presets.pending()) && Clock::now() < given_up) {
                player.play_frame();
            }
            result.targets.push_back(at_most(fmt::format("{}_{}_error", name(preset), title),
                                             std::abs((player.decisions().presets.predicted_ms / real.gpu_ms) - 1),
                                             0.25));
            result.quality.push_back(
                {fmt::format("{}_{}_predicted_ms", name(preset), title), player.decisions().presets.predicted_ms});
        }
    }
    return result;
}

} // namespace

std::span<const Workload> ladder_workloads() {
    constexpr Size size{1920, 1080};
    static constexpr auto all = std::to_array<Workload>({
        {"ladder", "what each of PerfGuard's steps saves on ultra, and how it changes the picture", 1, 300, size,
         scenes::ultra, measure_ladder},
        {"squeeze", "ultra, under a budget that shrinks until every step is taken and then grows again", 1, 6000, size,
         scenes::ultra, measure_squeeze},
        {"presets", "what high and ultra are predicted to cost on base, and what they do", 1, 400, size,
         scenes::any_preset, measure_presets},
    });
    return all;
}

} // namespace ghost::cli::bench

#include "cli/bench/character.hpp"
#include "cli/bench/physics_layouts.hpp"
#include "cli/bench/scene_peers.hpp"
#include "cli/bench/scene_shows.hpp"
#include "cli/tools/temporary_folder.hpp"

#include <cstdlib>

namespace ghost::cli::bench {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t every_frame = INT64_MAX;

struct Trial {
    std::string show;
    double target_ms;
    std::int64_t history = 1; ///< How many frames go into one picture.
    fs::path folder;
    std::function<void(engine::Offline&, Result&)> check; ///< Adds figures after the last frame.
    bool has_peers = false;
};

/// Runs the last so many of its frames.
engine::Offline run_last(std::string show, const Trial& trial, const Setup& setup, std::int64_t frames) {
    const Clock::time_point began = Clock::now();
    engine::Offline offline(show::Document::parse(std::move(show), trial.folder / "benchmark.json"), {.gpu = setup.gpu},
                            began);
    offline.run(frames, static_cast<double>(setup.frames - frames) / 60);
    return offline;
}

constexpr std::string_view bodies = "physics.bodies";

/// The show with its falling cubes standing still, so.
std::string frozen(std::string show, std::span<const physics::Motion> cubes) {
    const std::size_t type = show.find(bodies);
    const std::size_t from = show.find(R"("position")", type);
    show.replace(from, show.find('}', from) - from, pose_inputs(cubes));
    return show.replace(type, bodies.size(), "scene.object");
}

/// The bounds of `falling`, which their few substeps have to keep.
void check_cubes(std::span<const physics::Motion> cubes, Result& result) {
    const Pile pile = measure_pile(cubes);
    result.quality.append_range(
        std::array{at_least("lowest", pile.lowest, 0.45), at_most("moving", pile.moving, 0.01),
                   at_most("mean_height_from_jolt", std::abs((pile.mean_height / jolt_falling_height) - 1), 0.1)});
}

/// The show's last frame, drawn with nothing culled and nothing kept from before its history.
Pixels from_scratch(const Trial& trial, const std::string& still, const Setup& setup) {
    std::string show = setup.frames <= trial.history ? trial.show : still;
    show.insert(show.rfind(R"("preset")"), R"("culling": false, )");
    engine::Offline offline = run_last(std::move(show), trial, setup, std::min(setup.frames, trial.history));
    return picture_of(offline);
}

Result measure(const Trial& trial, const Setup& setup) {
    Result result;
    Pixels picture;
    std::string still = trial.show;
    {
        engine::Offline offline = run_last(trial.show, trial, setup, setup.frames);
        result.report = offline.report();
        picture = picture_of(offline);
        result.pictures.emplace_back("last", picture);
        if (trial.check) {
            trial.check(offline, result);
        }
        if (still.contains(bodies)) {
            const std::vector<physics::Motion> cubes = read_pile(offline);
            still = frozen(std::move(still), cubes);
            if (setup.frames >= 600) {
                check_cubes(cubes, result);
            }
        }
    }
    const Pixels expected = from_scratch(trial, still, setup);
    double differing = 0;
    double changes = 0;
    for (std::size_t at = 4; at < picture.size(); ++at) {
        differing += std::abs(std::to_integer<int>(picture[at]) - std::to_integer<int>(expected[at])) > 8 ? 1 : 0;
        changes += picture[at] != picture[at - 4] ? 1 : 0;
    }
    const engine::Report& report = result.report;
    const auto bytes = static_cast<double>(picture.size());
    result.quality.append_range(std::array{at_most("differs_from_scratch", differing / bytes, 0.005),
                                           at_least("detail", changes / bytes, 0.02)});
    result.targets.append_range(std::array{at_most("p95_ms", report.frame_ms.p95, trial.target_ms),
                                           at_most("cpu_ms", report.frame_ms.mean - report.cpu_ms.wait, 0.25),
                                           at_most("peak_rss_mb", report.peak_rss_mb, 400)});
    if (trial.has_peers && setup.peers && setup.frames > 1) {
        add_scene_peers(still, picture, setup, result);
    }
    return result;
}

Result measure_with_peers(std::string show, double target_ms, const Setup& setup) {
    return measure({.show = std::move(show), .target_ms = target_ms, .has_peers = true}, setup);
}

Result measure_crowd(const Setup& setup) {
    Result result = measure_with_peers(scenes::crowd(setup), 1.2, setup);
    result.targets.push_back(at_most("upload_bytes", engine::Report::total(result.report.uploads), 10'000));
    return result;
}

/// Once the cubes lie still, only the camera moves.
Result measure_probes(const Setup& setup) {
    std::string still;
    const auto freeze = [&](engine::Offline& offline, Result&) {
        still = frozen(scenes::probes(setup), read_pile(offline));
    };
    Result result = measure({scenes::probes(setup), 2.2, every_frame, {}, freeze}, setup);
    Setup brief = setup;
    brief.frames = 12;
    const engine::Report report = run(still, brief).report();
    const auto relights = [](const auto& pass) { return pass.first == "scene.probes"; };
    result.quality.push_back(at_most("relit_while_still", std::ranges::any_of(report.gpu_ms, relights) ? 1 : 0, 0));
    return result;
}

Result measure_effects(const Setup& setup) {
    const tools::TemporaryFolder temporary(fs::temp_directory_path());
    write_character(temporary.path());
    return measure({scenes::effects(setup), 3, every_frame, temporary.path()}, setup);
}

void check_shelter(engine::Offline& offline, Result& result) {
    const auto wet_pixels = [&](std::string_view view) {
        const Pixels pixels = pixels_of(offline, view);
        double count = 0;
        for (std::size_t at = 0; at < pixels.size(); at += 4) {
            count += pixels[at] != std::byte{0} ? 1 : 0;
        }
        return count;
    };
    result.quality = {at_most("wet_under_ground", wet_pixels("under_ground"), 0),
                      at_most("wet_under_roof", wet_pixels("under_roof"), 0),
                      at_least("wet_in_the_open", wet_pixels("in_the_open"), result.report.frames > 30 ? 1 : 0)};
}

} // namespace

std::span<const Workload> scene_workloads() {
    constexpr Size size{1920, 1080};
    static constexpr auto all = std::to_array<Workload>({
        {"base", "pillars, spheres and 1,000 cubes under a shadowed sun and 24 lights", 1, 600, size, scenes::base,
         [](const Setup& setup) { return measure_with_peers(scenes::base(setup), 1, setup); }},
        {"base-high", "base with anti-aliasing, soft shadows, occlusion, reflections and bloom", 1, 600, size,
         scenes::base_high, [](const Setup& setup) { return measure({scenes::base_high(setup), 2, 88}, setup); }},
        {"crowd", "base, and spheres that are each a node, 50 of them moving", 50'000, 600, size, scenes::crowd,
         measure_crowd},
        {"lights", "base, and point and spot lights, 12 of them with shadows", 256, 600, size, scenes::lights,
         [](const Setup& setup) { return measure({scenes::lights(setup), setup.count <= 256 ? 1.3 : 2}, setup); }},
        {"city", "a walk among textured buildings", 10'000, 600, size, scenes::city,
         [](const Setup& setup) { return measure_with_peers(scenes::city(setup), 1.5, setup); }},
        {"effects", "base, particles from 20 emitters, 2,000 clear spheres and 300 skinned characters", 50'000, 600,
         size, scenes::effects, measure_effects, [](const Setup&, const fs::path& folder) { write_character(folder); }},
        {"rain", "base, and drops that a heightfield and 16 roofs stop", 50'000, 600, size, scenes::rain,
         [](const Setup& setup) { return measure({scenes::rain(setup), 1.5, every_frame, {}, check_shelter}, setup); }},
        {"screens", "base, spheres of which a tenth move, and six cameras' feeds", 5000, 600, size, scenes::screens,
         [](const Setup& setup) { return measure({scenes::screens(setup), 2.5, 3}, setup); }},
        {"probes", "base-high with a grid of light probes, count to a side", 4, 600, size, scenes::probes,
         measure_probes},
        {"ultra", "base under clouds, with traced light, mirrors and occlusion", 1, 600, size, scenes::ultra,
         [](const Setup& setup) { return measure({scenes::ultra(setup), 6, every_frame}, setup); }},
    });
    return all;
}

} // namespace ghost::cli::bench

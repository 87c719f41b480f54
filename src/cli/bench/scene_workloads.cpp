#include "cli/bench/scene_shows.hpp"

#include <cstdlib>

namespace ghost::cli::bench {
namespace {

/// The show's last frame, drawn with nothing culled and nothing kept from before the last `history` frames.
Pixels from_scratch(std::string show, const Setup& setup, std::int64_t history) {
    const std::string_view setting = R"("preset")";
    show.insert(show.rfind(setting), R"("culling": false, )");
    engine::Offline offline(show::Document::parse(std::move(show), "benchmark.json"), {.gpu = setup.gpu}, Clock::now());
    const std::int64_t frames = std::min(setup.frames, history);
    offline.run(frames, static_cast<double>(setup.frames - frames) / 60);
    return picture_of(offline);
}

Result measure(const std::string& show, const Setup& setup, double target_ms, std::int64_t history = 1) {
    Result result;
    Pixels picture;
    {
        engine::Offline offline = run(show, setup);
        result.report = offline.report();
        picture = picture_of(offline);
    }
    const Pixels expected = from_scratch(show, setup, history);
    double differing = 0;
    double changes = 0;
    for (std::size_t at = 4; at < picture.size(); ++at) {
        differing += std::abs(std::to_integer<int>(picture[at]) - std::to_integer<int>(expected[at])) > 8 ? 1 : 0;
        changes += picture[at] != picture[at - 4] ? 1 : 0;
    }
    const engine::Report& report = result.report;
    const auto bytes = static_cast<double>(picture.size());
    result.quality = {at_most("differs_from_scratch", differing / bytes, 0.005),
                      at_least("detail", changes / bytes, 0.02)};
    result.targets = {at_most("p95_ms", report.frame_ms.p95, target_ms),
                      at_most("cpu_ms", report.frame_ms.mean - report.cpu_ms.wait, 0.25),
                      at_most("peak_rss_mb", report.peak_rss_mb, 400)};
    return result;
}

Result measure_crowd(const Setup& setup) {
    Result result = measure(scenes::crowd(setup), setup, 1.2);
    result.targets.push_back(at_most("upload_bytes", engine::Report::total(result.report.uploads), 10'000));
    return result;
}

} // namespace

std::span<const Workload> scene_workloads() {
    constexpr Size size{1920, 1080};
    static constexpr auto all = std::to_array<Workload>({
        {"base", "pillars, spheres and 1,000 cubes under a shadowed sun and 24 lights", 1, 600, size, scenes::base,
         [](const Setup& setup) { return measure(scenes::base(setup), setup, 1); }},
        {"base-high", "base with anti-aliasing, soft shadows, occlusion, reflections and bloom", 1, 600, size,
         scenes::base_high, [](const Setup& setup) { return measure(scenes::base_high(setup), setup, 2, 88); }},
        {"crowd", "base, and spheres that are each a node, 50 of them moving", 50'000, 600, size, scenes::crowd,
         measure_crowd},
        {"lights", "base, and point and spot lights, 12 of them with shadows", 256, 600, size, scenes::lights,
         [](const Setup& setup) { return measure(scenes::lights(setup), setup, setup.count <= 256 ? 1.3 : 2); }},
        {"city", "a walk among textured buildings", 10'000, 600, size, scenes::city,
         [](const Setup& setup) { return measure(scenes::city(setup), setup, 1.5); }},
        {"screens", "base, spheres of which a tenth move, and six cameras' feeds", 5000, 600, size, scenes::screens,
         [](const Setup& setup) { return measure(scenes::screens(setup), setup, 2.5, 3); }},
    });
    return all;
}

} // namespace ghost::cli::bench

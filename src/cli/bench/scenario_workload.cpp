#include "cli/bench/scenario_workload.hpp"

#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/jobs.hpp"
#include "base/process.hpp"
#include "cli/tools/temporary_folder.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace ghost::cli::bench {
namespace {

namespace fs = std::filesystem;

/// From 0 to 1, fixed by the scenario's number and what it is for.
double chance(std::uint32_t index, std::string_view purpose) {
    return static_cast<double>(hash(purpose, index) % 1000) / 1000;
}

/// One of three moving sources, one of five effects, trails on every other one, and a grade.
std::string scenario_show(Size size, std::uint32_t index) {
    ShowText show(size, "grade");
    show.add("wave", "time.lfo", fmt::format(R"("frequency": {})", 0.1 + chance(index, "rate")));
    const std::string drift = show.add("drift", "motion.integrate", R"("rate": 0.25)");
    show.add("ring", "spread.phyllotaxis", fmt::format(R"("count": {}, "phase": {})", 20 + index, drift));
    const std::array<std::pair<std::string_view, std::string>, 3> sources{{
        {"image.noise", fmt::format(R"("evolve": {}, "octaves": 2, "colored": true, "seed": {})", drift, index)},
        {"image.checker", fmt::format(R"("angle": {}, "a": [1, 0.4, {}, 1])", drift, chance(index, "color"))},
        {"image.shapes", R"("position": {"from": "ring"}, "size": [0.04, 0.04], "color": [0.2, 0.8, 1, 1])"},
    }};
    constexpr std::array<std::pair<std::string_view, std::string_view>, 5> effects{{
        {"image.blur", R"("sigma": 4)"},
        {"image.kaleidoscope", R"("spin": {"from": "wave"})"},
        {"image.transform", R"("rotate": {"from": "wave"}, "edges": "mirror")"},
        {"image.vignette", R"("amount": {"from": "wave"})"},
        {"image.levels", R"("black": 0.1, "gamma": 1.4)"},
    }};
    std::string wire = show.add("source", sources[index % 3].first, sources[index % 3].second);
    wire = show.add("effect", effects[index % 5].first,
                    fmt::format(R"("image": {}, {})", wire, effects[index % 5].second));
    if (index % 2 == 1) {
        const std::string before = show.add("before", "image.feedback", R"("image": {"from": "trails"})");
        wire = show.add("trails", "image.blend", fmt::format(R"("a": {}, "b": {}, "opacity": 0.3)", before, wire));
    }
    show.add("grade", "image.hue", fmt::format(R"("image": {}, "hue": {})", wire, chance(index, "hue")));
    return std::move(show).finish();
}

/// A value patch and a structural one, two reference images, a pixel and two pins; and in every fourth, an invariant.
std::string scenario_text(const Setup& setup, std::uint32_t index) {
    const auto frames =
        static_cast<std::int64_t>(static_cast<double>(setup.frames) * (0.25 + (1.5 * chance(index, "length"))));
    const std::int64_t middle = frames / 2;
    return fmt::format(R"({{"show": {0}, "steps": [
  {{"frame": {2}, "pin": "drift", "equals": {5}, "tolerance": 0.005}},
  {{"image": "{1}-a.png", "tolerance": 0}},
  {{"frame": {3}, "set": "grade.saturation", "to": 0}},
  {{"patch": [{{"op": "add", "path": "/nodes/red", "value":
      {{"type": "image.tint", "inputs": {{"image": {{"from": "grade"}}, "color": [1, 0, 0, 1]}}}}}},
    {{"op": "add", "path": "/output", "value": "red"}}]}},
  {{"frame": {4}, "pin": "ring", "count": {6}}},
  {{"pixel": [{7}, {8}], "max": [255, 0, 0]}},
  {{"image": "{1}-b.png", "tolerance": 0}}],
 "invariants": [{9}]}})",
                       scenario_show(setup.size, index), index, middle, frames * 3 / 4, frames,
                       static_cast<double>(middle) / 240, 20 + index, setup.size.width / 2, setup.size.height / 2,
                       index % 4 == 0 ? R"({"pin": "wave", "min": 0, "max": 1})" : "");
}

struct SuiteRun {
    double seconds;
    std::int64_t frames = 0;
    std::vector<std::string> hashes;
};

SuiteRun run_suite(const fs::path& folder, const Setup& setup, std::vector<std::string> options) {
    Launch launch{.arguments = {program_file(), "test", ".", "--json", "--gpu", setup.gpu}, .folder = folder};
    launch.arguments.append_range(options);
    const Clock::time_point start = Clock::now();
    const Finished finished = run_process(launch, std::chrono::hours(10));
    SuiteRun run{milliseconds(Clock::now() - start) / 1000};
    if (finished.output.empty()) {
        fail("the suite {}: {}", finished.exit.describe(), finished.errors);
    }
    const Json report = Json::parse(finished.output);
    for (const Json& scenario : report.at("scenarios")) {
        if (scenario.contains("failure")) {
            fail("a scenario of the suite failed: {}", to_text(scenario));
        }
        run.frames += scenario.at("frames").get<std::int64_t>();
        run.hashes.push_back(scenario.at("screenshots_hash"));
    }
    return run;
}

} // namespace

std::string first_scenario_show(const Setup& setup) { return scenario_show(setup.size, 0); }

Result measure_hosts(const Setup& setup) {
    const tools::TemporaryFolder folder(fs::temp_directory_path());
    for (std::uint32_t index = 0; index < setup.count; ++index) {
        write_file(folder.path() / fmt::format("{:06}.scenario.json", index), scenario_text(setup, index),
                   Durability::crash);
    }
    Result result;
    result.report.gpu = gpu::Gpu(setup.gpu).name();
    // This also fills the shader caches, which the first timed run would otherwise pay for.
    const SuiteRun reference = run_suite(folder.path(), setup, {"--update"});
    result.targets.push_back({"frames", static_cast<double>(reference.frames)});

    std::vector<double> seconds;
    double differing = 0;
    double slowdown = 0;
    for (const int hosts : {1, 2, 4, 8}) {
        const SuiteRun run = run_suite(folder.path(), setup, {"--jobs", fmt::to_string(hosts)});
        differing += run.hashes == reference.hashes ? 0 : 1;
        slowdown = seconds.empty() ? 0 : std::max(slowdown, run.seconds / std::ranges::min(seconds));
        seconds.push_back(run.seconds);
        result.targets.push_back({fmt::format("seconds_on_{}", hosts), run.seconds});
    }
    const std::set<std::string> distinct(std::from_range, reference.hashes);
    result.quality = {at_most("runs_that_differ", differing, 0),
                      at_least("distinct_scenarios", static_cast<double>(distinct.size()), setup.count * 0.9)};
    const double speedup = seconds.front() / seconds.back();
    const bool has_room = core_count() >= 16 && !result.report.gpu.starts_with("llvmpipe");
    result.targets.push_back(at_most("time_over_fewer_hosts", slowdown, 1.1));
    result.targets.push_back(has_room ? at_least("speedup_of_8", speedup, 4) : Figure{"speedup_of_8", speedup});
    return result;
}

} // namespace ghost::cli::bench

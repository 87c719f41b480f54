#include "cli/bench/suite.hpp"
#include "physics/jolt/simulation.hpp"

#include <fmt/format.h>

namespace ghost::cli::bench {
namespace {

/// Row number `count`, from 1, or all of them for 0.
std::vector<SuiteRow> rows_of(const Setup& setup) {
    std::vector<SuiteRow> rows;
    for (const std::span<const SuiteRow> group : {jolt_rows(), grain_rows()}) {
        rows.append_range(group);
    }
    if (setup.count > rows.size()) {
        fail("the suite has {} scenes, and --count picks one of them", rows.size());
    }
    return setup.count == 0 ? rows : std::vector{rows[setup.count - 1]};
}

/// It is timed without its picture.
std::string show_of(const SuiteRow& row, const Setup& setup, bool drawn) {
    ShowText show(setup.size, drawn ? "picture" : "");
    const std::string things = row.build(show);
    if (drawn) {
        const std::string camera = show.add("camera", "scene.camera",
                                            fmt::format(R"("position": [{}, {}, {}], "target": [0, {}, 0])",
                                                        row.view / 2, row.view * 0.7, row.view * 1.5, row.view / 4));
        const std::string sun = show.add("sun", "light.sun");
        const std::string sky = show.add("sky", "light.ambient");
        show.add("picture", "scene.render",
                 fmt::format(R"("scene": [{}, {}, {}], "camera": {})", things, sun, sky, camera));
    }
    return std::move(show).finish();
}

/// Jolt's time, and that of the GPU solver's passes.
double tick_ms(engine::Offline& offline, const engine::Report& report) {
    const auto* simulation = offline.engine().physics().find<physics::jolt::Simulation>();
    double ms = simulation != nullptr && simulation->ticks != 0
                    ? milliseconds(simulation->spent) / static_cast<double>(simulation->ticks)
                    : 0;
    for (const auto& [pass, time] : report.gpu_ms) {
        ms += pass.starts_with("physics.") ? time : 0;
    }
    return ms;
}

Result measure(const Setup& setup) {
    Result result;
    for (const SuiteRow& row : rows_of(setup)) {
        engine::Offline offline(show::Document::parse(show_of(row, setup, false), "benchmark.json"), {.gpu = setup.gpu},
                                Clock::now());
        double error = 0;
        offline.run(setup.frames, 0, [&](std::int64_t frame, bool /*changed*/) {
            if (row.settled == 0 || frame + 1 == setup.frames) {
                const double now = row.error(Probe(offline.engine()));
                error = now <= error || std::isnan(error) ? error : now;
            }
            return Clock::duration();
        });
        const std::string figure = fmt::format("{}.{}", row.name, row.error_name);
        result.quality.push_back(setup.frames >= row.settled ? at_most(figure, error, row.bound)
                                                             : Figure{figure, error});
        const engine::Report report = offline.report();
        result.report.gpu = report.gpu;
        result.targets.push_back(
            at_most(fmt::format("{}.tick_ms", row.name), tick_ms(offline, report), row.published_ms / 2));
    }
    return result;
}

} // namespace

std::vector<double> Probe::numbers(std::string_view pin) const {
    const graph::View view = engine_.evaluator().read(engine_.evaluator().netlist().find_output(pin));
    return {view.words, view.element(view.count)};
}

std::vector<glm::dvec3> Probe::points(std::string_view pin) const {
    const std::vector<double> words = numbers(pin);
    std::vector<glm::dvec3> all;
    for (std::size_t at = 0; at < words.size(); at += 3) {
        all.emplace_back(words[at], words[at + 1], words[at + 2]);
    }
    return all;
}

std::string list_of(int count, const std::function<glm::dvec3(int)>& element) {
    std::string text;
    for (int at = 0; at < count; ++at) {
        const glm::dvec3 one = element(at);
        text += fmt::format("{}[{:.6g}, {:.6g}, {:.6g}]", at == 0 ? "" : ", ", one.x, one.y, one.z);
    }
    return "[" + text + "]";
}

std::span<const Workload> suite_workloads() {
    static constexpr auto all = std::to_array<Workload>({
        {"suite",
         "small physical scenes, each with its error; --count picks one",
         0,
         601,
         {1920, 1080},
         [](const Setup& setup) { return show_of(rows_of(setup)[0], setup, true); },
         measure},
    });
    return all;
}

} // namespace ghost::cli::bench

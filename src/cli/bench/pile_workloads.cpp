#include "base/hash.hpp"
#include "cli/bench/physics_layouts.hpp"
#include "physics/gpu/solver.hpp"

#include <fmt/format.h>

namespace ghost::cli::bench {
namespace {

using physics::Motion;
using Layout = std::vector<Motion>;

constexpr std::int64_t settling_ticks = 1200;

/// Runs a show of one physics.bodies, at one tick a frame.
class Trial {
public:
    /// Makes the bodies, and times the setup's frames as ticks.
    Trial(std::string show, const Setup& setup)
        : offline_(show::Document::parse(std::move(show), "benchmark.json"), {.gpu = setup.gpu}, Clock::now()) {
        run_on(setup.frames + 1);
        result.report = offline_.report();
    }

    void run_on(std::int64_t frames) {
        offline_.run(frames, static_cast<double>(frames_) / 60);
        frames_ += frames;
    }

    Layout read() { return read_pile(offline_); }

    /// Milliseconds for a frame that makes all the bodies anew, until the GPU has finished it.
    double respawn() {
        physics::World& world = offline_.engine().physics();
        physics::device::Flock& flock = *world.solver<physics::device::Solver>().flocks[0];
        flock.discard();
        const Clock::time_point began = Clock::now();
        run_on(1);
        return milliseconds(Clock::now() - began);
    }

    Result result;

private:
    engine::Offline offline_;
    std::int64_t frames_ = 0;
};

std::string pile_show(const Layout& bodies, const Setup& setup, std::string_view more = "") {
    ShowText show(setup.size, "");
    show.add("floor", "physics.collider", fmt::format(R"("size": [{0}, 10, {0}], "position": [0, -5, 0])", floor_side));
    show.add("cubes", "physics.bodies",
             fmt::format(R"("sleep": false{}, {}, "velocity": {})", more, pose_inputs(bodies),
                         spread_of(bodies, &Motion::velocity)));
    return std::move(show).finish();
}

struct Goal {
    std::uint32_t count;
    double tick_ms;
    double jolt_height; ///< After 600 ticks, or 0 if it is not known.
};

Result measure(const Layout& start, const Setup& setup, std::initializer_list<Goal> goals) {
    const auto goal = std::ranges::find(goals, setup.count, &Goal::count);
    Result result;
    Pile pile{};
    {
        Trial trial(pile_show(start, setup), setup);
        result = trial.result;
        const Layout end = trial.read();
        result.report.state_hash = hash(std::as_bytes(std::span(end)));
        pile = measure_pile(end);
        result.quality = {at_least("lowest", pile.lowest, 0.45), at_most("escaped", pile.escaped, 0)};
        if (setup.frames >= 600) {
            trial.run_on(settling_ticks);
            result.quality.push_back(at_most("moving", measure_pile(trial.read()).moving, 0.01));
        }
        const double spawn_ms = trial.respawn();
        result.targets = {setup.count <= 100'000 ? at_most("spawn_ms", spawn_ms, 50) : Figure{"spawn_ms", spawn_ms}};
    }
    double height = goal != goals.end() && setup.frames == 600 ? goal->jolt_height : 0;
    const double tick_ms = result.report.frame_ms.mean;
    result.targets.push_back(goal != goals.end() ? at_most("tick_ms", tick_ms, goal->tick_ms)
                                                 : Figure{"tick_ms", tick_ms});
    if (setup.peers) {
        result.peer = run_jolt(start, setup.frames);
        height = result.peer->check;
    }
    result.quality.push_back({"mean_height", pile.mean_height});
    if (height != 0) {
        result.quality.push_back(at_most("mean_height_from_jolt", std::abs((pile.mean_height / height) - 1), 0.1));
    }
    return result;
}

/// Unit cubes in running bond, 20 wide and one thick, with a centimetre between neighbours.
Layout wall_layout(std::uint32_t courses) {
    Layout bricks;
    for (std::uint32_t course = 0; course < courses; ++course) {
        for (std::uint32_t brick = 0; brick < 20 - (course % 2); ++brick) {
            // None is quite in line, so that it does not stand by symmetry alone.
            const glm::vec3 cell(2 * brick + (course % 2), course, (course * 7 + brick * 3) % 5);
            bricks.push_back({.position = (cell * glm::vec3(0.505, 1, 0.002)) + glm::vec3(-10, 0.5, 0)});
        }
    }
    return bricks;
}

std::string wall_show(const Setup& setup) { return pile_show(wall_layout(setup.count), setup, R"(, "substeps": 40)"); }

Result measure_wall(const Setup& setup) {
    Trial trial(wall_show(setup), setup);
    const Layout start = wall_layout(setup.count);
    const Layout end = trial.read();
    double drift = 0;
    for (std::size_t at = 0; at < start.size(); ++at) {
        const double moved = glm::distance(start[at].position, end[at].position);
        drift = moved <= drift || std::isnan(drift) ? drift : moved;
    }
    trial.result.quality = {at_most("drift", drift, 0.05), at_most("moving", measure_pile(end).moving, 0.01)};
    trial.result.targets = {{"tick_ms", trial.result.report.frame_ms.mean}};
    return trial.result;
}

} // namespace

std::span<const Workload> pile_workloads() {
    constexpr Size size{16, 16};
    static constexpr auto all = std::to_array<Workload>({
        {"falling", "columns of ten cubes that land on each other, on the GPU", 10'000, 600, size,
         [](const Setup& setup) { return pile_show(falling_layout(setup.count), setup); },
         [](const Setup& setup) {
             return measure(falling_layout(setup.count), setup,
                            {{10'000, 0.5, jolt_falling_height}, {100'000, 2.5, 4.88}, {1'000'000, 16.6, 0}});
         }},
        {"debris", "a block of tilted cubes that bursts and piles up, on the GPU", 10'000, 600, size,
         [](const Setup& setup) { return pile_show(debris_layout(setup.count), setup); },
         [](const Setup& setup) {
             return measure(debris_layout(setup.count), setup, {{10'000, 0.5, 1.14}, {100'000, 3, 1.54}});
         }},
        {"wall", "courses of cubes that stand for a minute, on the GPU", 40, 3600, size, wall_show, measure_wall},
    });
    return all;
}

} // namespace ghost::cli::bench

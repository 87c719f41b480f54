#include "cli/bench/flock_trial.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

namespace ghost::cli::bench {
namespace {

using namespace physics::device;
using physics::Motion;
using Point = std::array<double, 3>;

constexpr double pitch = 2; ///< From one of a row of trials to the next, along x.

/// Which trial of the row a place is in.
long trial_at(glm::vec3 place) { return std::lround(place.x / pitch); }

glm::vec3 center_of(std::span<const Motion> grains) {
    const auto add = [](glm::vec3 sum, const Motion& grain) { return sum + grain.position; };
    return std::accumulate(grains.begin(), grains.end(), glm::vec3(0), add) / static_cast<float>(grains.size());
}

/// A row of square pools, each with a block of water that fits it.
ShowText pools(const Setup& setup, std::uint32_t count, double side, double depth, double drop) {
    ShowText show = on_a_floor(setup);
    for (std::uint32_t pool = 0; pool < count; ++pool) {
        const double x = pitch * pool;
        const double out = (side / 2) + 0.25;
        const std::array<Point, 4> walls{{{x - out, 3, 0}, {x + out, 3, 0}, {x, 3, -out}, {x, 3, out}}};
        const std::array<Point, 4> sizes{{{0.5, 6, 1.9}, {0.5, 6, 1.9}, {1.9, 6, 0.5}, {1.9, 6, 0.5}}};
        show.add(fmt::format("walls{}", pool), "physics.collider",
                 fmt::format(R"("position": {}, "size": {})", walls, sizes));
        show.add(fmt::format("water{}", pool), "physics.fluid",
                 fmt::format(R"("size": {}, "position": {})", Point{side, depth, side},
                             Point{x, drop + (depth / 2), 0}));
    }
    return show;
}

Result finish(FlockTrial& trial, std::vector<Figure> quality, double published_ms) {
    trial.result.quality = std::move(quality);
    trial.result.targets = {at_most("tick_ms", trial.result.report.frame_ms.mean, published_ms / 2)};
    return trial.result;
}

std::string cloth_show(const Setup& setup) {
    ShowText show = on_a_floor(setup);
    show.add("cloth", "physics.cloth", R"("size": 2, "spacing": 0.05, "position": [0, 4, 0])");
    return std::move(show).finish();
}

Result measure_cloth(const Setup& setup) {
    constexpr std::size_t side = 41;
    FlockTrial trial(cloth_show(setup), setup);
    const std::vector<Motion> grains = trial.read(cloth_matter)[0];
    double strain = 0;
    for (std::size_t at = 0; at < grains.size(); ++at) {
        for (const std::size_t other : {at % side == 0 ? at : at - 1, at < side ? at : at - side}) {
            const double stretch = (glm::distance(grains[at].position, grains[other].position) / 0.05) - 1;
            strain = stretch <= strain ? strain : stretch;
        }
    }
    return finish(trial, {at_most("strain", strain, 0.1), at_least("drop", 4 - center_of(grains).y, 0.5)}, 9.97);
}

std::string fluid_show(const Setup& setup) { return pools(setup, 1, 0.5, 0.5, 1).finish(); }

Result measure_fluid(const Setup& setup) {
    FlockTrial trial(fluid_show(setup), setup);
    const double height = 2 * center_of(trial.read(fluid_matter)[0]).y;
    return finish(trial, {at_most("height_change", std::abs(1 - (height / 0.5)), 0.05)}, 2.17);
}

constexpr double pool_depth = 0.5;

/// Each thing is 0.3 m high. The light ones, in the even pools, must be well off the bottom, and the rest on it.
std::vector<Figure> floating(const std::vector<glm::vec3>& centers) {
    double lowest_light = INFINITY;
    double highest_heavy = 0;
    for (const glm::vec3 center : centers) {
        if (trial_at(center) % 2 == 0) {
            lowest_light = lowest_light <= center.y ? lowest_light : center.y;
        } else {
            highest_heavy = highest_heavy >= center.y ? highest_heavy : center.y;
        }
    }
    return {at_least("lowest_light", lowest_light, pool_depth - 0.1), at_most("highest_heavy", highest_heavy, 0.21)};
}

std::vector<Point> row_at(double y) {
    std::vector<Point> places(16);
    for (std::size_t at = 0; at < places.size(); ++at) {
        places[at] = {pitch * static_cast<double>(at), y, 0};
    }
    return places;
}

std::string buoyancy_show(const Setup& setup) {
    ShowText show = pools(setup, 16, 0.6, pool_depth, 0);
    show.add("balls", "physics.bodies",
             fmt::format(R"("shape": "sphere", "size": 0.3, "mass": [7, 50], "sleep": false, "position": {})",
                         row_at(0.7)));
    return std::move(show).finish();
}

Result measure_buoyancy(const Setup& setup) {
    FlockTrial trial(buoyancy_show(setup), setup);
    std::vector<glm::vec3> centers;
    for (const Motion& ball : trial.read()[0]) {
        centers.push_back(ball.position);
    }
    return finish(trial, floating(centers), 46.8);
}

std::string jelly_show(const Setup& setup) {
    ShowText show = pools(setup, 16, 0.6, pool_depth, 0);
    for (int index = 0; const Point& place : row_at(0.7)) {
        show.add(fmt::format("jelly{}", index), "physics.jelly",
                 fmt::format(R"("size": 0.3, "density": {}, "position": {})", index % 2 == 0 ? 300 : 5000, place));
        ++index;
    }
    return std::move(show).finish();
}

Result measure_jelly(const Setup& setup) {
    FlockTrial trial(jelly_show(setup), setup);
    std::vector<glm::vec3> centers;
    for (const std::vector<Motion>& cube : trial.read(jelly_matter)) {
        centers.push_back(center_of(cube));
    }
    return finish(trial, floating(centers), 40.4);
}

std::string sheets_show(const Setup& setup) {
    ShowText show = on_a_floor(setup);
    std::vector<int> masses;
    for (const Point& place : row_at(2)) {
        masses.push_back(static_cast<int>(masses.size()) + 1);
        show.add(fmt::format("sheet{}", masses.size()), "physics.cloth",
                 fmt::format(R"("size": 1, "pins": "four_corners", "position": {})", place));
    }
    show.add("balls", "physics.bodies",
             fmt::format(R"("shape": "sphere", "size": 0.3, "mass": {}, "sleep": false, "position": {})", masses,
                         row_at(2.5)));
    return std::move(show).finish();
}

Result measure_sheets(const Setup& setup) {
    FlockTrial trial(sheets_show(setup), setup);
    const auto through =
        std::ranges::count_if(trial.read()[0], [](const Motion& ball) { return !(ball.position.y > 1.5F); });
    return finish(trial, {at_most("through", static_cast<double>(through), 0)}, 7.93);
}

} // namespace

std::span<const Workload> grain_workloads() {
    constexpr Size size{16, 16};
    static constexpr auto all = std::to_array<Workload>({
        {"cloth", "40x40 cells of 5 cm on two pins", 1, 600, size, cloth_show, measure_cloth},
        {"fluid", "1,000 grains dropped 1 m into a fitted column", 1, 600, size, fluid_show, measure_fluid},
        {"buoyancy", "16 balls of 7 or 50 kg, each in a pool", 1, 600, size, buoyancy_show, measure_buoyancy},
        {"sheets", "16 balls of 1 to 16 kg on cloths of 1 m", 1, 600, size, sheets_show, measure_sheets},
        {"jelly", "16 soft cubes, light or heavy, each in a pool", 1, 600, size, jelly_show, measure_jelly},
    });
    return all;
}

} // namespace ghost::cli::bench

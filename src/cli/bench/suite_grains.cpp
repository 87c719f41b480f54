#include "cli/bench/suite.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glm/geometric.hpp>

#include <numeric>

namespace ghost::cli::bench {
namespace {

using Point = glm::dvec3;
using Wires = std::vector<std::string>;

constexpr int trials = 16;
constexpr double depth = 0.5; ///< Of water.

/// Trials stand four by four, 2 m apart.
Point place_of(int trial, double y) { return {(2 * (trial % 4)) - 3, y, (2 * (trial >> 2)) - 3}; }

std::string text(Point point) { return fmt::format("[{}, {}, {}]", point.x, point.y, point.z); }
std::string joined(const Wires& wires) { return fmt::format("{}", fmt::join(wires, ", ")); }

std::string first_numbers(ShowText& show, int count) {
    return show.add("numbers", "spread.linear", fmt::format(R"("start": 0, "end": {}, "count": {})", count - 1, count));
}

Point center_of(const std::vector<Point>& points) {
    return std::accumulate(points.begin(), points.end(), Point(0)) / static_cast<double>(points.size());
}

std::string add_floor(ShowText& show) {
    return show.add("floor", "physics.collider", R"("size": [20, 1, 20], "position": [0, -0.5, 0], "color": 0.5)");
}

/// Square pools, each with a block of water that fits it. Their walls are not drawn.
Wires add_pools(ShowText& show, int count, double side, double drop, std::string_view more = "") {
    Wires wires{add_floor(show)};
    const auto wall = [&](int at) {
        const double out = (at % 2 == 0 ? 1 : -1) * ((side / 2) + 0.25);
        return place_of(at / 4, 3) + (at % 4 < 2 ? Point(out, 0, 0) : Point(0, 0, out));
    };
    show.add("walls", "physics.collider",
             fmt::format(R"("position": {}, "size": [[0.5, 6, 1.9], [0.5, 6, 1.9], [1.9, 6, 0.5], [1.9, 6, 0.5]])",
                         list_of(4 * count, wall)));
    for (int pool = 0; pool < count; ++pool) {
        wires.push_back(
            show.add(fmt::format("water{}", pool), "physics.fluid",
                     fmt::format(R"("size": {}, "position": {}, "color": "#48c"{})", text({side, depth, side}),
                                 text(place_of(pool, drop + (depth / 2))), more)));
    }
    return wires;
}

std::string add_balls(ShowText& show, std::string_view masses, double y) {
    return show.add("balls", "physics.bodies",
                    fmt::format(R"("shape": "sphere", "size": 0.3, "sleep": false, "mass": {}, "position": {}, )"
                                R"("color": "#f84", "watch": {})",
                                masses, list_of(trials, [&](int at) { return place_of(at, y); }),
                                first_numbers(show, trials)));
}

constexpr std::size_t cloth_side = 41;

std::string cloth(ShowText& show) {
    return show.add("cloth", "physics.cloth",
                    fmt::format(R"("size": 2, "spacing": 0.05, "position": [0, 2.5, 0], "watch": {})",
                                first_numbers(show, cloth_side * cloth_side)));
}

double strain(const Probe& probe) {
    const std::vector<Point> grains = probe.points("cloth.positions");
    double worst = 0;
    for (std::size_t at = 0; at < grains.size(); ++at) {
        for (const std::size_t other : {at % cloth_side == 0 ? at : at - 1, at < cloth_side ? at : at - cloth_side}) {
            worst = std::max(worst, (glm::distance(grains[at], grains[other]) / 0.05) - 1);
        }
    }
    return worst;
}

std::string fluid(ShowText& show) {
    return joined(add_pools(show, 1, 0.5, 1, R"(, "watch": )" + first_numbers(show, 1000)));
}

double height_change(const Probe& probe) {
    return std::abs(1 - (2 * center_of(probe.points("water0.positions")).y / depth));
}

/// For a thing 0.3 m high. The light ones are in the even pools.
bool is_misplaced(int trial, Point center) { return trial % 2 == 0 ? !(center.y > depth - 0.1) : !(center.y < 0.21); }

std::string buoyancy(ShowText& show) {
    Wires wires = add_pools(show, trials, 0.6, 0);
    wires.push_back(add_balls(show, "[7, 50]", 0.7));
    return joined(wires);
}

double misplaced_balls(const Probe& probe) {
    double misplaced = trials;
    for (int trial = 0; const Point& ball : probe.points("balls.positions")) {
        misplaced -= is_misplaced(trial++, ball) ? 0 : 1;
    }
    return misplaced;
}

std::string jelly(ShowText& show) {
    Wires wires = add_pools(show, trials, 0.6, 0);
    const std::string all = first_numbers(show, 216);
    for (int trial = 0; trial < trials; ++trial) {
        wires.push_back(
            show.add(fmt::format("jelly{}", trial), "physics.jelly",
                     fmt::format(R"("size": 0.3, "density": {}, "position": {}, "color": "#f84", "watch": {})",
                                 trial % 2 == 0 ? 300 : 5000, text(place_of(trial, 0.7)), all)));
    }
    return joined(wires);
}

double misplaced_jellies(const Probe& probe) {
    double misplaced = 0;
    for (int trial = 0; trial < trials; ++trial) {
        misplaced += is_misplaced(trial, center_of(probe.points(fmt::format("jelly{}.positions", trial)))) ? 1 : 0;
    }
    return misplaced;
}

std::string sheets(ShowText& show) {
    Wires wires{add_floor(show), add_balls(show, "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]", 2.5)};
    for (int trial = 0; trial < trials; ++trial) {
        wires.push_back(
            show.add(fmt::format("sheet{}", trial), "physics.cloth",
                     fmt::format(R"("size": 1, "pins": "four_corners", "position": {})", text(place_of(trial, 2)))));
    }
    return joined(wires);
}

double fallen(const Probe& probe) {
    const auto is_held = [](const Point& ball) { return ball.y > 1.5; };
    return static_cast<double>(trials - std::ranges::count_if(probe.points("balls.positions"), is_held));
}

} // namespace

std::span<const SuiteRow> grain_rows() {
    static constexpr auto all = std::to_array<SuiteRow>({
        {"cloth", 9.97, cloth, 4, "strain", 0.1, strain},
        {"fluid", 2.17, fluid, 6, "height_change", 0.05, height_change, 180},
        {"buoyancy", 46.8, buoyancy, 6, "misplaced", 0, misplaced_balls, 180},
        {"sheets", 7.93, sheets, 7, "through", 0, fallen, 60},
        {"jelly", 40.4, jelly, 6, "misplaced", 0, misplaced_jellies, 180},
    });
    return all;
}

} // namespace ghost::cli::bench

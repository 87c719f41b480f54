#include "cli/bench/suite.hpp"

#include <fmt/ranges.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <ranges>

/// Nothing here sleeps, but for vehicles and ragdolls, whose nodes always may.
namespace ghost::cli::bench {
namespace {

using glm::dvec3;

constexpr int links = 20;
constexpr int steps = 10;

/// The place of a cell in a square grid around the origin.
dvec3 cell(int index, int side, double pitch) {
    const int row = index / side % side;
    return dvec3((index % side) - ((side - 1) / 2.0), 0, row - ((side - 1) / 2.0)) * pitch;
}

std::string floor(ShowText& show) {
    return show.add("floor", "physics.collider", R"("shape": "plane", "size": 400, "color": 0.4)");
}

double count_of(const Probe& probe, bool (*is_wrong)(dvec3)) {
    return static_cast<double>(std::ranges::count_if(probe.points("bodies.position"), is_wrong));
}

dvec3 stacked(int index) { return {0, index + 0.5, 0}; }

std::string stack(ShowText& show, std::string_view freedom) {
    return floor(show) + ", " +
           show.add("bodies", "physics.body",
                    fmt::format(R"("position": {}, "freedom": "{}", "sleep": false, "substeps": 6, "iterations": 6)",
                                list_of(20, stacked), freedom));
}

double drift(const Probe& probe) {
    double worst = 0;
    for (int index = 0; const dvec3 place : probe.points("bodies.position")) {
        worst = std::max(worst, glm::distance(place, stacked(index++)));
    }
    return worst;
}

std::string chain(ShowText& show, std::string_view freedom, std::string_view joint) {
    const std::string bodies =
        show.add("bodies", "physics.body",
                 fmt::format(R"("size": [0.5, 0.1, 0.1], "position": {}, "freedom": "{}", "sleep": false)",
                             list_of(links, [](int at) { return dvec3((at + 0.5) / 2, 11, 0); }), freedom));
    show.add("joints", "physics.joint",
             fmt::format(R"("body": {0}, "to": {0}, "index": {1}, "to_index": {2}, "anchor": {3}, {4})", bodies,
                         std::views::iota(0, links), std::views::iota(-1, links - 1),
                         list_of(links, [](int at) { return dvec3(at / 2.0, 11, 0); }), joint));
    return bodies;
}

double gap(const Probe& probe) { return std::ranges::max(probe.numbers("joints.gap")); }

/// In 2D they fly side by side, in one plane.
std::string bullets(ShowText& show, bool flat) {
    const std::string places = list_of(400, [flat](int at) {
        const dvec3 spot = cell(at, 20, 0.25);
        return flat ? dvec3(-7, 1 + (at * 0.15), 0) : dvec3(-7, 4 + spot.x, spot.z);
    });
    return floor(show) + ", " +
           show.add("wall", "physics.collider", R"("size": [0.1, 200, 200], "position": [0, 100, 0])") + ", " +
           show.add("bodies", "physics.body",
                    fmt::format(R"("shape": "sphere", "size": 0.1, "velocity": [300, 0, 0], "continuous": true, )"
                                R"("sleep": false, "iterations": 20, "freedom": "{}", "position": {})",
                                flat ? "xy" : "all", places));
}

double through(const Probe& probe) {
    return count_of(probe, [](dvec3 place) { return place.x > 0; });
}

std::string vehicles(ShowText& show) {
    return floor(show) + ", " +
           show.add("bodies", "physics.vehicle",
                    fmt::format(R"("mass": 1200, "throttle": 1, "steer": 1, "position": {})",
                                list_of(25, [](int at) { return cell(at, 5, 20) + dvec3(0, 0.9, 0); })));
}

double rolled(const Probe& probe) {
    const std::vector<double> words = probe.numbers("bodies.transform");
    return static_cast<double>(std::ranges::count_if(words | std::views::drop(5) | std::views::stride(16),
                                                     [](double up) { return up < 0.5; }));
}

std::string fracture(ShowText& show) {
    return floor(show) + ", " +
           show.add("bodies", "physics.body",
                    fmt::format(R"("mass": 10, "pieces": 6, "toughness": 100, "sleep": false, "iterations": 6, )"
                                R"("position": {})",
                                list_of(50, [](int at) { return cell(at, 8, 3) + dvec3(0, 3.5, 0); })));
}

/// They lie in ten layers of ten, each across the one below.
std::string ragdolls(ShowText& show) {
    const auto crossed = [](int at) { return at / 10 % 2 == 1; };
    const auto place = [&](int at) {
        const dvec3 spot(((at % 5) - 2) * 0.7, 0.5 + (std::floor(at / 10.0) * 0.5), at % 10 < 5 ? -1 : 1);
        return crossed(at) ? dvec3(spot.z, spot.y, spot.x) : spot;
    };
    return floor(show) + ", " +
           show.add("joints", "physics.ragdoll",
                    fmt::format(R"("position": {}, "rotation": {})", list_of(100, place),
                                list_of(100, [&](int at) { return dvec3(0.25, crossed(at) ? 0.25 : 0, 0); })));
}

/// Each step reaches on under those above it, and the last is the landing.
std::string stairs(ShowText& show) {
    const std::string flight = show.add(
        "flight", "physics.collider",
        fmt::format(
            R"("size": {}, "position": {})",
            list_of(steps, [](int at) { return dvec3(at + 1 < steps ? 0.4 : 60, (at + 1) * 0.2, 12); }),
            list_of(steps, [](int at) { return dvec3((at * 0.4) + (at + 1 < steps ? 0.2 : 30), (at + 1) * 0.1, 0); })));
    return floor(show) + ", " + flight + ", " +
           show.add("bodies", "physics.character",
                    fmt::format(R"("walk": [4, 0, 0], "position": {})",
                                list_of(10, [](int at) { return dvec3(-2, 0.9, at - 4.5); })));
}

} // namespace

std::span<const SuiteRow> jolt_rows() {
    static constexpr auto all = std::to_array<SuiteRow>({
        {"stack", 0.154, [](ShowText& show) { return stack(show, "all"); }, 24, "drift", 0.05, drift},
        {"stack-2d", 0.154, [](ShowText& show) { return stack(show, "xy"); }, 24, "drift", 0.05, drift},
        {"chain", 0.127, [](ShowText& show) { return chain(show, "all", R"("kind": "ball")"); }, 16, "gap", 0.02, gap},
        {"chain-2d", 0.127, [](ShowText& show) { return chain(show, "xy", R"("kind": "ball")"); }, 16, "gap", 0.02,
         gap},
        {"arm", 0.591,
         [](ShowText& show) { return chain(show, "all", R"("kind": "hinge", "motor": "position", "target": 0.01)"); },
         16, "gap", 0.02, gap},
        {"bullets", 2.27, [](ShowText& show) { return bullets(show, false); }, 8, "through", 0, through},
        {"bullets-2d", 2.27, [](ShowText& show) { return bullets(show, true); }, 8, "through", 0, through},
        {"vehicles", 0.127, vehicles, 50, "rolled", 0, rolled},
        {"fracture", 1.09, fracture, 14, "missing", 0,
         [](const Probe& probe) { return std::abs(300 - probe.numbers("bodies.count")[0]); }, 60},
        {"ragdolls", 1.69, ragdolls, 5, "gap", 0.05, gap},
        {"stairs", 0.086, stairs, 8, "below", 0,
         [](const Probe& probe) { return count_of(probe, [](dvec3 place) { return place.y < (steps * 0.2) + 0.85; }); },
         150},
    });
    return all;
}

} // namespace ghost::cli::bench

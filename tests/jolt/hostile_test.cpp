#include "lab.hpp"
#include "nodes/registry.hpp"

#include <fmt/format.h>

#include <random>
#include <set>

namespace ghost::test {
namespace {

class Hostile : public Lab, public ::testing::WithParamInterface<int> {};

/// Each number is drawn anew every few frames, from ordinary ones, those at the limits, and those past them.
TEST_P(Hostile, NoInputStopsTheEngine) {
    constexpr int sources = 12;
    add("time.clock", "", "time");
    add("math.multiply", R"("a": 1e308, "b": [10, -10])", "huge");
    add("math.subtract", R"("a": @huge, "b": @huge)", "nan");
    add("math.value",
        R"("x": [0, 0, 1, 1, 1, 2, 2, -1, 0.5, 0.5, 3, 5, 0.001, 1e-6, 1e-310, 70, 9e4, -9e4, 1e9, 1e30])", "odd");
    add("math.value", R"("x": [@odd, @huge, @nan])", "all");
    for (int source = 0; source < sources; ++source) {
        const std::string slow = add("math.divide", fmt::format(R"("a": @time.frame, "b": {})", 3 + (source * 4)));
        const std::string seed =
            add("math.add", fmt::format(R"("a": {}, "b": {}e3)", slow, source + (GetParam() * 20)));
        const std::string mixed = add("spread.shuffle", fmt::format(R"("x": @all, "seed": {})", seed));
        add("spread.slice", fmt::format(R"("x": {}, "count": {})", mixed, 1 + (source % 3 * 2)),
            fmt::format("s{}", source));
    }
    add_floor();
    add("mesh.torus", R"("segments": 8, "sides": 4)", "ring");
    add("scene.force", R"("kind": @s0, "strength": @s1, "range": @s2, "size": @s3)", "wind");
    std::set<std::string> named;
    std::mt19937 random(GetParam());
    for (const std::string kind : {"world", "collider", "collider", "body", "body", "body", "character", "vehicle",
                                   "ragdoll", "joint", "joint", "joint", "ray", "overlap", "contacts"}) {
        std::string inputs;
        for (const graph::Pin& pin : nodes::registry().find("physics." + kind)->inputs) {
            const std::string wire = pin.type == graph::Type::mesh ? "ring"
                                     : pin.name == "forces"        ? "wind"
                                     : pin.name == "body" || pin.name == "to"
                                         ? std::array{"body", "ragdoll", "vehicle", "character"}[random() % 4]
                                     : graph::is_handle(pin.type) || random() % 2 == 0
                                         ? ""
                                         : fmt::format("s{}", random() % sources);
            inputs += wire.empty() ? "" : fmt::format(R"({}"{}": @{})", inputs.empty() ? "" : ", ", pin.name, wire);
        }
        add("physics." + kind, inputs, named.insert(kind).second ? kind : "");
    }
    run(400);
    const Json status = host().call("status");
    EXPECT_EQ(status.at("restarts"), 0) << host().log();
    EXPECT_EQ(status.at("frame"), 400);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Hostile, ::testing::Range(1, 9));

} // namespace
} // namespace ghost::test

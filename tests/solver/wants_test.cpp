#include "solver/yard.hpp"

namespace ghost::test {
namespace {

using testing::HasSubstr;

/// A cube that slides for ever.
constexpr std::string_view slider = R"(
    "cubes": {"type": "physics.bodies", "inputs": {"position": [0, 0.5, 0], "velocity": [1, 0, 0], "friction": 0,
              "damping": 0, "watch": 0, "substeps": 4}})";

/// Infinite until the node has told of it.
glm::dvec3 watched(Yard& yard, std::string_view pin) {
    const std::vector<glm::dvec3> places = yard.points(pin);
    return places.empty() ? glm::dvec3(INFINITY) : places[0];
}

bool slides(Yard& yard) {
    const double from = watched(yard, "cubes.positions").x;
    return eventually([&] { return watched(yard, "cubes.positions").x > from + 0.2; });
}

TEST(Wants, OfPipelinesHoldBackOnlyTheNodeThatNeedsThem) {
    Yard yard(slider);
    yard.step(6);
    yard.client.call("clock_resume");
    yard.set("pipeline 1 memory lasting");
    yard.client.patch(R"([{"op": "add", "path": "/nodes/jelly", "value": {"type": "physics.jelly",
        "inputs": {"spacing": 0.5, "position": [0, 3, 5], "watch": 0, "substeps": 4}}}])");
    EXPECT_TRUE(eventually([&] { return yard.fired() > 0; }));
    EXPECT_TRUE(slides(yard));
    EXPECT_GT(watched(yard, "jelly.positions").y, 2.5);
    yard.set("");
    EXPECT_TRUE(eventually([&] { return watched(yard, "jelly.positions").y < 1; }));
    EXPECT_TRUE(eventually([&] { return yard.errors() == "[]"; })) << yard.errors();
    EXPECT_EQ(yard.status()["restarts"], 0);
}

TEST(Wants, OfMemoryAreReportedAndPassWhenThereIsRoom) {
    Faulty show(yard_show(slider), {"show.json", "--offscreen", "--paused"}, {"GHOSTLIGHT_GPU_MEMORY_MB=100"});
    const auto slid = [&] { return show.client.call("pin_get", {{"pin", "cubes.positions"}})["value"][0][0]; };
    // The first has room for its bodies but not for their contacts, and the second not even for those.
    for (const int batches : {100'000, 2'000'000}) {
        show.step(6);
        const double before = slid();
        show.client.call(
            "show_patch",
            {{"patch",
              Json::array(
                  {{{"op", "add"},
                    {"path", "/nodes/many"},
                    {"value", {{"type", "physics.bodies"}, {"inputs", {{"batches", batches}, {"start", false}}}}}}})}});
        show.step(6);
        const Json errors = show.status()["errors"];
        ASSERT_EQ(errors.size(), 1) << errors;
        EXPECT_EQ(errors[0]["node"], "many");
        EXPECT_THAT(errors.dump(), HasSubstr("memory"));
        show.step(6);
        EXPECT_GT(slid().get<double>(), before + 0.15) << batches;
        show.client.call("undo");
        show.step(6);
        EXPECT_EQ(show.status()["errors"].dump(), "[]");
    }
    EXPECT_EQ(show.status()["restarts"], 0);
}

TEST(Wants, OfMemoryForTwoSetsOfArraysBlameNobody) {
    Faulty show(yard_show(R"("many": {"type": "physics.bodies", "inputs": {"position": [0, 0.5, 0], "watch": 0,
                    "velocity": [1, 0, 0], "friction": 0, "batches": 25000, "substeps": 4}})"),
                {"show.json", "--offscreen", "--paused"}, {"GHOSTLIGHT_GPU_MEMORY_MB=130"});
    show.step(6);
    show.client.patch(R"([{"op": "add", "path": "/nodes/one", "value": {"type": "physics.bodies",
        "inputs": {"position": 9, "substeps": 4}}}])");
    for (int frame = 0; frame < 12; ++frame) {
        show.step(1);
        EXPECT_EQ(show.status()["errors"].dump(), "[]") << frame;
    }
    EXPECT_GT(show.client.call("pin_get", {{"pin", "many.positions"}})["value"][0][0].get<double>(), 0.12);
}

TEST(Wants, OfAHullAreMetInTheBackgroundOfALiveShow) {
    Yard yard(slider);
    yard.step(6);
    yard.client.call("clock_resume");
    yard.client.patch(R"([
        {"op": "add", "path": "/nodes/ball", "value": {"type": "mesh.sphere", "inputs": {"radius": 0.5}}},
        {"op": "add", "path": "/nodes/slab", "value": {"type": "mesh.box"}},
        {"op": "add", "path": "/nodes/shelf", "value": {"type": "physics.collider",
         "inputs": {"shape": "hull", "mesh": {"from": "slab"}, "position": [0, 1.5, 50], "size": [40, 1, 40]}}},
        {"op": "add", "path": "/nodes/rock", "value": {"type": "physics.bodies", "inputs": {"shape": "hull",
         "mesh": {"from": "ball"}, "position": [0, 3, 50], "watch": 0, "damping": 3, "substeps": 4}}}])");
    const auto lies_at = [&](double height) {
        return eventually([&] { return std::abs(watched(yard, "rock.positions").y - height) < 0.08; });
    };
    EXPECT_TRUE(lies_at(2.45));
    yard.set("ball", "radius", "0.2");
    EXPECT_TRUE(lies_at(2.18));
    EXPECT_TRUE(slides(yard));
    EXPECT_EQ(yard.errors(), "[]");
}

} // namespace
} // namespace ghost::test

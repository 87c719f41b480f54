#include "lab.hpp"

#include <gmock/gmock.h>

namespace ghost::test {
namespace {

using testing::HasSubstr;

class Limits : public Lab {};

TEST_F(Limits, BodiesPastTheLastAreLeftOutUntilThereIsRoom) {
    add("random.points", R"("count": 33000, "size": 5000)", "places");
    add("physics.body", R"("shape": "sphere", "position": @places, "freedom": "xz")", "first");
    add("math.add", R"("a": @places, "b": 6000)", "further");
    add("physics.body", R"("shape": "sphere", "position": @further, "freedom": "xz")", "second");
    run(3);
    EXPECT_THAT(error("first") + error("second"), HasSubstr("Jolt has room for 65536"));
    set("places/count", 70000);
    run(1);
    EXPECT_THAT(error("first"), HasSubstr("physics.bodies takes more"));
    set("places/count", 10);
    run(3);
    EXPECT_EQ(error("first") + error("second"), "");
    EXPECT_EQ(number("second.count"), 10);
}

TEST_F(Limits, ContactsPastTheLastAreReportedUntilThereAreFewer) {
    add("random.points", R"("count": 750, "size": 0.1)", "places");
    add("physics.body", R"("shape": "sphere", "position": @places, "iterations": 2)", "heap");
    run(2);
    EXPECT_THAT(error("heap"), HasSubstr("Jolt has room for 262144 contacts"));
    set("places/count", 10);
    run(2);
    EXPECT_EQ(error("heap"), "");
    EXPECT_EQ(host().call("status").at("restarts"), 0);
}

class Hulls : public Lab {};

TEST_F(Hulls, BreakIntoPiecesThatLieOnTheFloor) {
    add_floor();
    add("mesh.cylinder", R"("radius": 0.2, "height": 3, "taper": 0.8)", "spike");
    add("physics.body", R"("shape": "hull", "mesh": @spike, "position": [0, 4, 0], "mass": 10, "pieces": 7)", "body");
    add("physics.overlap", R"("size": [40, 1.2, 40], "among": @body)", "low");
    add("physics.overlap", R"("size": [40, 4, 40], "position": [0, 3.3, 0], "among": @body)", "high");
    run(10);
    EXPECT_EQ(number("body.count"), 1);
    run(240);
    EXPECT_EQ(number("body.count"), 7);
    EXPECT_EQ(number("low.count"), 7);
    EXPECT_EQ(number("high.count"), 0);
    EXPECT_EQ(error("body"), "");
}

} // namespace
} // namespace ghost::test

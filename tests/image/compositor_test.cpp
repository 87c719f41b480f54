#include "studio.hpp"

#include <limits>
#include <optional>

namespace ghost::test {
namespace {

using testing::HasSubstr;

struct Compositor : testing::Test {
    Compositor() { studio.images.set_fusion(false); }

    Probe probe;
    Studio studio;
    image::Compositor& images = studio.images;
};

TEST_F(Compositor, FeedbackStepsOnlyOnFramesThatRunShownOrNot) {
    image::Stage& source = studio.stage();
    const Wire echo = studio.stage().feed_back(Studio::grey(source, 0.2));
    images.set_output(echo, image::Alpha::straight);
    studio.frame();
    EXPECT_EQ(studio.corner(), (Bytes4{0, 0, 0, 0}));

    Studio::grey(source, 1);
    studio.frame(false);
    EXPECT_EQ(studio.corner(), (Bytes4{0, 0, 0, 0}));
    Studio::grey(source, 0.4);
    studio.frame();
    EXPECT_EQ(studio.corner()[0], 51); // The held frame left no trace.

    images.set_output({});
    Studio::grey(source, 0.6);
    studio.frame();
    EXPECT_EQ(studio.corner(images.draw_aside(echo))[0], 102);
    images.set_output(echo);
    studio.frame();
    EXPECT_EQ(studio.corner()[0], 153);
    EXPECT_EQ(studio.frame(), 0); // It has caught up with a still input.
}

TEST_F(Compositor, FeedbackDropsWhatIsNotFinite) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    static constexpr std::array<float, 12> pixels{1, infinity, 1, 1, std::numeric_limits<float>::quiet_NaN(), 1, 1, 1,
                                                  2, -1,       0, 1};
    const gpu::Image texture =
        studio.gpu.create_image({{3, 1}, gpu::Format::rgba32f}, {std::as_bytes(std::span(pixels))});
    probe.reads = true;
    images.set_output(studio.probe(probe, studio.stage().feed_back(studio.stage().show(texture))));
    studio.frame();
    studio.frame();
    EXPECT_THAT(probe.seen(), testing::ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 2, -1, 0, 1));
}

TEST_F(Compositor, AFadingTrailReachesZero) {
    images.set_size({1, 1}, {1, 1});
    image::Stage& echo = studio.stage();
    image::Stage& spark = studio.stage();
    const Wire faded = studio.apply("tint", {echo.wire(), glm::dvec4(0.9)});
    echo.feed_back(studio.apply("composite", {faded, Studio::grey(spark, 1), 1.0, 0.0}));
    probe.reads = true;
    images.set_output(studio.probe(probe, echo.wire()));
    studio.frame();
    spark.show({});
    for (int count = 0; count < 100; ++count) {
        studio.frame();
        ASSERT_EQ(probe.seen()[0] > 0, count <= 92) << count; // 0.9 ^ 92 is the last above 2 ^ -14.
    }
}

TEST_F(Compositor, SizesFollowTheFirstInputThroughFeedbackAndTheShowInARing) {
    images.set_size({40, 20}, {20, 10});
    const auto extent_of = [&](Wire wire) {
        images.set_output(studio.probe(probe, wire));
        studio.frame();
        return probe.extent;
    };
    const Wire file = studio.speckles(1, {7, 9});
    const image::Operator& copy = image::find_operator("copy");
    EXPECT_EQ(extent_of({}), (image::Extent{{20, 10}, 0.5}));
    EXPECT_EQ(extent_of(studio.stage().feed_back(file)), (image::Extent{{7, 9}, 1}));
    EXPECT_EQ(extent_of(studio.stage().apply(copy, {file}, {.like = Wire{}, .pixels = {8, 0}})),
              (image::Extent{{4, 10}, 0.5}));

    image::Stage& half = studio.stage();
    const Wire echo = studio.stage().feed_back(half.wire());
    half.apply(copy, {echo}, {.factor = {0.5, 0.5}});
    EXPECT_EQ(extent_of(half.wire()).size, (Size{10, 5}));
    EXPECT_EQ(extent_of(echo).size, (Size{20, 10}));
}

TEST_F(Compositor, FeedbackOutlivesAChangeOfSize) {
    images.set_output(studio.stage().feed_back(Studio::grey(studio.stage(), 0.2)));
    studio.frame();
    for (const Size size : {Size{64, 64}, Size{64, 64}, Size{5, 3}, Size{5, 3}}) {
        images.set_size(Studio::size, size);
        studio.frame();
        EXPECT_EQ(studio.gpu.spec(images.picture()).size, size);
        EXPECT_EQ(studio.corner()[0], 51);
    }
}

TEST_F(Compositor, ARemovedStageAndARingWithoutFeedbackAreTransparent) {
    std::optional<image::Stage> source(std::in_place, images, false);
    image::Stage& first = studio.stage();
    const image::Operator& copy = image::find_operator("copy");
    const Wire second = studio.apply("copy", {first.apply(copy, {Studio::grey(*source, 1)})});
    images.set_output(second);
    studio.frame();
    EXPECT_EQ(studio.corner()[0], 255);
    source.reset();
    Studio::grey(studio.stage(), 0.5); // Takes its place in the pool.
    studio.frame();
    EXPECT_EQ(studio.corner()[0], 0);
    first.apply(copy, {second});
    studio.frame();
    EXPECT_EQ(studio.corner()[0], 0);
}

TEST_F(Compositor, AStageThatCannotBeDrawnIsNamedAndTheRestGoesOn) {
    const Wire white = Studio::grey(studio.stage(), 1);
    image::Stage& top = studio.stage();
    images.set_output(studio.apply("composite", {Studio::grey(studio.stage(), 0.2), top.wire(), 1.0, 1.0}));
    const auto expect_error = [&](const std::string& text) {
        studio.frame();
        EXPECT_EQ(studio.corner()[0], 51);
        ASSERT_EQ(images.errors().size(), 1);
        EXPECT_EQ(images.errors()[0].stage, top.wire());
        EXPECT_THAT(images.errors()[0].message, HasSubstr(text));
    };
    const image::Operator& copy = image::find_operator("copy");
    top.apply(copy, {white}, {.pixels = {20000, 1}});
    expect_error("over the limit of 16384");

    top.apply(copy, {white}, {.pixels = {100, 100}});
    studio.frame();
    images.out_of_memory(gpu::OutOfMemory("no room"));
    expect_error("no room");

    probe.throws = true;
    top.paint(probe, {&white, 1});
    expect_error("broken");

    top.apply(copy, {white});
    studio.frame();
    EXPECT_TRUE(images.errors().empty());
    EXPECT_EQ(studio.corner()[0], 255);
}

TEST_F(Compositor, ALiveFrameKeepsTheOldPictureUntilItCanDraw) {
    const Wire white = Studio::grey(studio.stage(), 1);
    images.set_output(Studio::grey(studio.stage(), 0.2));
    studio.frame();
    probe.built = false;
    images.set_output(studio.probe(probe, white));
    images.begin_frame(true);
    EXPECT_TRUE(images.building());
    EXPECT_FALSE(images.draw());
    EXPECT_EQ(studio.corner()[0], 51);
    probe.built = true;
    images.begin_frame(true);
    EXPECT_TRUE(images.draw());
    EXPECT_EQ(studio.corner()[0], 255);
}

} // namespace
} // namespace ghost::test

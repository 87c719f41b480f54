// What each quality draws, frame by frame, with no timing in it.
#include "clock/timeline.hpp"
#include "engine/governor.hpp"
#include "engine/offline.hpp"
#include "support/allocations.hpp"
#include "support/program.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace ghost::engine {
namespace {

using Bytes = std::vector<int>;

std::string show_text(std::string_view nodes, std::string_view guard = "{}") {
    return fmt::format(R"({{"ghostlight": 1, "size": [100, 60], "output": "out", "guard": {}, "nodes": {{
        "time": {{"type": "time.clock"}},
        "zero": {{"type": "math.multiply", "inputs": {{"a": {{"from": "time.seconds"}}, "b": 0}}}},
        "clouds": {{"type": "image.noise", "inputs": {{"octaves": 1, "evolve": {{"from": "time.seconds"}}}}}},
        "board": {{"type": "image.checker", "inputs": {{"size": 0.05, "angle": {{"from": "zero"}}}}}}, {}}}}})",
                       guard, nodes);
}

struct Shown {
    explicit Shown(std::string_view nodes, std::string_view guard = "{}")
        : offline(show::Document::parse(show_text(nodes, guard), "show.json"), {}, Clock::now()) {}

    Bytes frame(const image::Quality& quality = {}) {
        engine.images().set_quality(quality);
        engine.run(timeline.advance(), Patience::exact);
        EXPECT_EQ(engine.gpu().spec(engine.images().picture()).size, (Size{100, 60}));
        const gpu::Readback picture = engine.gpu().read_back(engine.images().picture());
        engine.submit();
        Bytes bytes;
        std::ranges::transform(picture.wait(), std::back_inserter(bytes), std::to_integer<int>);
        return bytes;
    }

    image::Wire wire(std::string_view node) const {
        return engine.wire(engine.evaluator().netlist().find_output(node));
    }

    Offline offline;
    Engine& engine = offline.engine();
    clock::Timeline timeline{engine.settings()};
};

double distance(const Bytes& a, const Bytes& b) {
    double sum = 0;
    for (std::size_t index = 0; index < a.size(); ++index) {
        sum += std::abs(a[index] - b[index]);
    }
    return sum / static_cast<double>(a.size());
}

TEST(Quality, AnyScaleDrawsTheSamePictureWithNoNewKernel) {
    Shown run(R"("still": {"type": "image.noise", "inputs": {"octaves": 1}},
        "soft": {"type": "image.noise", "inputs": {"octaves": 1, "scale": 3, "evolve": {"from": "zero"}}},
        "cut": {"type": "image.crop", "inputs": {"image": {"from": "soft"}, "left": 0.3, "trim": true}},
        "blur": {"type": "image.blur", "inputs": {"image": {"from": "soft"}, "sigma": 5}},
        "mix": {"type": "image.blend", "inputs": {"a": {"from": "blur"}, "b": {"from": "still"}, "opacity": 0.5}},
        "both": {"type": "image.blend", "inputs": {"a": {"from": "mix"}, "b": {"from": "cut"}, "opacity": 0.5}},
        "out": {"type": "image.bloom", "inputs": {"image": {"from": "both"}, "radius": 10}})");
    const Bytes full = run.frame();
    for (const image::Quality& quality :
         {image::Quality{.moving_scale = 0.8F}, {.scale = 2}, {.reductions = {{run.wire("soft"), 0.5}}}}) {
        run.engine.images().set_quality(quality);
        run.engine.images().begin_frame(false);
        EXPECT_FALSE(run.engine.images().building());
        const Bytes scaled = run.frame(quality);
        EXPECT_NE(scaled, full);
        EXPECT_LT(distance(scaled, full), 1.5);
    }
    EXPECT_EQ(run.frame(), full);
}

TEST(Quality, WhatIsCheapStaysSharpDownstreamOfWhatIsCut) {
    Shown run(R"("grey": {"type": "image.solid", "inputs": {"color": [0.2, 0.4, 0.6, 1]}},
        "fill": {"type": "debug.gpu_load", "inputs": {"image": {"from": "grey"}, "ms": 0}},
        "out": {"type": "image.blend", "inputs": {"a": {"from": "fill"}, "b": {"from": "board"}, "opacity": 0.5}})");
    const Bytes full = run.frame();
    EXPECT_LT(distance(run.frame({.reductions = {{run.wire("fill"), 0.25}}}), full), 0.1);
    EXPECT_GT(distance(run.frame({.reductions = {{run.wire("board"), 0.25}}}), full), 10);
}

TEST(Quality, FeedbackKeepsItsContent) {
    Shown run(R"("last": {"type": "image.feedback", "inputs": {"image": {"from": "out"}}},
        "first": {"type": "math.subtract", "inputs": {"a": 1, "b": {"from": "time.frame"}}},
        "out": {"type": "image.blend",
                "inputs": {"a": {"from": "last"}, "b": {"from": "clouds"}, "opacity": {"from": "first"}}})");
    const Bytes stamped = run.frame();
    EXPECT_GT(distance(stamped, Bytes(stamped.size(), 128)), 40);
    for (const float scale : {1.0F, 1.0F, 1.0F, 0.8F, 0.8F, 0.8F, 1.0F, 1.0F}) {
        EXPECT_LT(distance(run.frame({.moving_scale = scale}), stamped), 1.5) << scale;
    }
}

TEST(Quality, ASlowedNodeIsDrawnOnEveryFourthFrame) {
    Shown run(R"("out": {"type": "image.invert", "inputs": {"image": {"from": "clouds"}}})");
    Bytes last = run.frame();
    int changes = 0;
    for (int frame = 0; frame < 12; ++frame) {
        const Bytes next = run.frame({.reductions = {{run.wire("clouds"), 1, 4}}});
        changes += std::exchange(last, next) != next ? 1 : 0;
    }
    EXPECT_EQ(changes, 3);
}

TEST(Quality, SheddingSkipsPostEffectsAndNothingElse) {
    const auto ending = [](std::string_view input) {
        return fmt::format(R"("warp": {{"type": "image.kaleidoscope", "inputs": {{"image": {{"from": "{}"}}}}}},
            "out": {{"type": "image.mask", "inputs": {{"image": {{"from": "warp"}}, "mask": {{"from": "board"}}}}}})",
                           input);
    };
    Shown run(R"("a": {"type": "image.bloom", "inputs": {"image": {"from": "board"}}},
        "b": {"type": "image.blur", "inputs": {"image": {"from": "a"}}},
        "c": {"type": "image.chromatic", "inputs": {"image": {"from": "b"}, "amount": 0.1}},
        "d": {"type": "image.vignette", "inputs": {"image": {"from": "c"}}}, )" +
              ending("d"));
    const Bytes full = run.frame();
    const Bytes plain = Shown(ending("board")).frame();
    EXPECT_GT(distance(full, plain), 5);
    EXPECT_EQ(run.frame({.sheds = true}), plain);
    EXPECT_EQ(run.frame(), full);
}

TEST(Quality, RenderIgnoresTheBudgetAndLowerPresets) {
    const test::Scratch folder;
    const auto render = [&](std::string_view nodes, std::string_view guard) {
        const std::vector<io::Picture> frames = test::render(folder, show_text(nodes, guard), 6);
        return std::vector(frames.back().bytes().begin(), frames.back().bytes().end());
    };
    constexpr std::string_view copy = R"("out": {"type": "image.tint", "inputs": {"image": {"from": "board"}}})";
    const auto plain = render(copy, "{}");
    EXPECT_EQ(render(R"("out": {"type": "debug.gpu_load", "inputs": {"image": {"from": "board"}, "ms": 2}})",
                     R"({"budget_ms": 0.01, "preset": "eco"})"),
              plain);
    constexpr std::string_view hard = R"("out": {"type": "image.threshold", "inputs": {"image": {"from": "clouds"}}})";
    EXPECT_NE(render(hard, R"({"preset": "ultra"})"), render(hard, "{}"));
}

TEST(Governor, AllocatesNothingInASteadyFrameEvenAtTheCeiling) {
    Shown run(R"("slow": {"type": "debug.fault", "inputs": {"mode": "slow", "ms": 0.2}},
        "out": {"type": "debug.gpu_load", "inputs": {"image": {"from": "clouds"}, "ms": 5}})",
              R"({"budget_ms": 0.001})");
    Board board;
    run.engine.evaluator().watch(board.pulse().marker);
    run.frame();
    int events = 0;
    Governor governor(run.engine, board, [&](const std::string&) { ++events; });
    int quiet = 0;
    for (int frame = 0; frame < 600 && quiet < 40; ++frame) {
        std::uint64_t allocated = test::allocations();
        governor.begin_turn();
        governor.before_draw(Governor::Draw::played, frame);
        allocated -= test::allocations();
        run.engine.run(run.timeline.advance(), Patience::live); // The validation layer allocates in these two.
        run.engine.submit();
        allocated += test::allocations();
        governor.before_submit();
        governor.end_turn();
        quiet = allocated == test::allocations() ? quiet + 1 : 0;
    }
    EXPECT_EQ(quiet, 40);
    EXPECT_GE(events, 4);
    EXPECT_EQ(GuardBoard::of(board).hitches.list().size(), 32);
}

} // namespace
} // namespace ghost::engine

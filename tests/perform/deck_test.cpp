#include "base/files.hpp"
#include "engine/engine.hpp"
#include "graph/link.hpp"
#include "show/patch.hpp"
#include "shows.hpp"
#include "support/allocations.hpp"
#include "support/eventually.hpp"

#include <fmt/format.h>

namespace ghost::test {
namespace {

using testing::HasSubstr;
using Deck = Performing;

constexpr std::string_view colors = R"(
    'red': {'type': 'image.solid', 'inputs': {'color': '#f00'}},
    'green': {'type': 'image.solid', 'inputs': {'color': '#0f0'}},
    'blue': {'type': 'image.solid', 'inputs': {'color': '#00f'}},)";

std::string deck_of(std::string_view inputs, std::string_view others = "") {
    return fmt::format("{} {} 'out': {{'type': 'deck.play', 'inputs': {{'clips': [@red, @green, @blue], {}}}}}", colors,
                       others, inputs);
}

/// Its `position` says how long it has played.
std::string look(std::string_view name, std::string_view timeline = "") {
    return fmt::format(R"(
        '{0}_time': {{'type': 'timeline.play', 'inputs': {{{1}}}}},
        '{0}': {{'type': 'image.noise', 'inputs': {{'evolve': @{0}_time}}}},)",
                       name, timeline);
}

TEST_F(Deck, LaunchesOnTheBeatOrTheBarOrAtOnce) {
    play(deck_of("'transition': 'cut', 'names': ['a', 'b', 'c']"));
    step(2);
    call("deck_launch", "'name': 'b'");
    step(3);
    EXPECT_EQ(color(), red);
    EXPECT_EQ(pin("out.queued"), 1);
    EXPECT_NEAR(pin("out.wait"), 0.2, 1e-9);
    step();
    EXPECT_EQ(color(), green);
    EXPECT_EQ(pin("out.launched"), true);

    set("out", "quantize", "'bar'");
    call("deck_launch", "'step': 1");
    step(14);
    EXPECT_EQ(color(), green);
    kill_engine();
    await_engine();
    step();
    EXPECT_EQ(color(), blue);
    call("deck_launch", "'stop': true, 'now': true");
    step();
    EXPECT_EQ(color(), black);
    EXPECT_THAT(refusal("deck_launch", "'clip': 3"), HasSubstr("has 3 clips"));
    EXPECT_THAT(refusal("deck_launch", "'name': 'd'"), HasSubstr("is not in \"out.names\""));
}

TEST_F(Deck, PadsKeysAndOscReachIt) {
    play(deck_of("'quantize': 'now', 'duration': 0, 'launch': @pads.on, 'next': @key.pressed, 'clip': @osc", R"(
        'pads': {'type': 'midi.note', 'inputs': {'note': [36, 37, 38]}},
        'key': {'type': 'input.key', 'inputs': {'key': 'space'}},
        'osc': {'type': 'osc.in', 'inputs': {'address': '/clip'}},)"));
    step();
    for (const auto& [input, expected] : {std::pair("'midi': [144, 38, 99]", blue),
                                          {"'key': 'space'", red},
                                          {"'osc': '/clip', 'values': [1]", green}}) {
        call("control_input", input);
        step();
        EXPECT_EQ(color(), expected) << input;
    }
}

TEST_F(Deck, EachTransitionGoesFromOneClipToTheOtherInItsOwnWay) {
    play(deck_of("'quantize': 'now', 'duration': 2, 'softness': 0"));
    constexpr Rgba half{188, 188, 0, 255};
    struct Way {
        const char* name;
        Rgba left, middle;
    };
    step();
    for (const auto& [name, left, middle] : {Way{"fade", half, half},
                                             {"dip", black, black},
                                             {"add", {255, 255, 0, 255}, {255, 255, 0, 255}},
                                             {"wipe", green, red},
                                             {"slide", green, red},
                                             {"push", green, red},
                                             {"zoom", half, half},
                                             {"iris", red, green},
                                             {"luma", green, green},
                                             {"custom", half, half}}) {
        set("out", "transition", fmt::format("['cut', '{}']", name));
        call("deck_launch", "'clip': 1");
        step();
        EXPECT_EQ(color(), red) << name;
        step(5);
        const io::Picture picture = host->screenshot();
        EXPECT_EQ(pixel(picture, 1, 9), left) << name;
        EXPECT_EQ(pixel(picture, 18, 9), middle) << name;
        step(5);
        EXPECT_EQ(color(), green) << name;
        call("deck_launch", "'clip': 0");
        step();
    }
}

TEST_F(Deck, RunsUsersTransitionsAndFadesInPlaceOfABadOne) {
    folder.write("half.glsl", "uniform float side; // = 0.5\n"
                              "vec4 transition(vec2 uv) { return uv.x < side ? getFromColor(uv) : getToColor(uv) * "
                              "vec4(progress, progress, progress, 1); }");
    folder.write("swap.fs",
                 R"(/*{"INPUTS": [{"NAME": "startImage", "TYPE": "image"}, {"NAME": "endImage", "TYPE": "image"},
        {"NAME": "progress", "TYPE": "float"}]}*/
        void main() { gl_FragColor = vec4(IMG_THIS_PIXEL(endImage).b, progress, IMG_THIS_PIXEL(startImage).g, 1.0); })");
    play(deck_of("'quantize': 'now', 'duration': 2, 'transition': 'custom', 'custom': [2, 0, 1], 'transitions': [@gl, "
                 "@isf, @lost]",
                 R"('gl': {'type': 'shader.pixel', 'inputs': {'file': 'half.glsl'}},
                    'isf': {'type': 'shader.pixel', 'inputs': {'file': 'swap.fs'}},
                    'lost': {'type': 'shader.pixel', 'inputs': {'file': 'missing.glsl'}},)"));
    const auto launch = [&](int clip) {
        step(10);
        call("deck_launch", fmt::format("'clip': {}", clip));
        step(3);
    };
    launch(1);
    EXPECT_EQ(color(4), red);
    EXPECT_EQ(color(28), (Rgba{0, 51, 0, 255}));
    launch(2);
    EXPECT_EQ(color(), (Rgba{255, 51, 255, 255}));
    launch(0);
    EXPECT_EQ(color(), (Rgba{124, 0, 231, 255}));
    set("out", "transitions", "[@red]");
    step();
    EXPECT_THAT(call("status")["errors"].dump(), HasSubstr("transitions[0] is replaced by a fade"));
}

TEST_F(Deck, AClipPlaysFromItsStartOnlyWhileItShows) {
    play(look("a") + look("b") + R"(
        'inner': {'type': 'deck.play', 'inputs': {'clips': [@b]}},
        'out': {'type': 'deck.play', 'inputs': {'clips': [@a, @inner], 'quantize': 'now', 'duration': 1}})");
    const auto launch = [&](int clip, int frames) {
        call("deck_launch", fmt::format("'node': 'out', 'clip': {}", clip));
        step(frames);
        return std::pair(std::round(pin("a_time").get<double>() * 10), std::round(pin("b_time").get<double>() * 10));
    };
    step(10);
    EXPECT_EQ(launch(1, 3), std::pair(12.0, 2.0));
    step(10);
    EXPECT_EQ(pin("a_time"), 0);
    EXPECT_EQ(launch(1, 4), std::pair(0.0, 3.0)) << "launched again";
    set("out", "resume", "true");
    EXPECT_EQ(launch(0, 20), std::pair(19.0, 8.0));
    EXPECT_EQ(launch(1, 2).second, 9);
}

TEST_F(Deck, FollowsOnAfterAHoldOrAtAClipsEnd) {
    play(look("a", "'length': 0.7") + look("b") + R"(
        'out': {'type': 'deck.play', 'inputs': {'clips': [@a, @b], 'follow': 'next', 'hold': [0, 4], 'transition': 'cut'}})");
    std::string played;
    for (int frame = 0; frame < 40; ++frame) {
        step();
        played += pin("out.playing").dump();
    }
    EXPECT_EQ(played, "0000000011111111111111111111110000000011");
}

TEST_F(Deck, FollowsOnFromClipsThatResumeOrAreAlsoReadElsewhere) {
    play(look("a", "'length': 0.3") + look("b", "'length': 0.3") + R"(
        'meter': {'type': 'math.value', 'inputs': {'x': @c_time}},
        'other': {'type': 'deck.play', 'inputs': {'clips': [@c, @a], 'transition': 'cut'}},)" +
         look("c", "'length': 0.3") + R"(
        'out': {'type': 'deck.play', 'inputs': {'clips': [@b], 'follow': 'next', 'resume': true}})");
    int launches = 0;
    for (int frame = 0; frame < 20; ++frame) {
        step();
        launches += pin("out.launched") == true ? 1 : 0;
    }
    EXPECT_EQ(launches, 4);
    set("other", "follow", "'next'");
    step();
    EXPECT_EQ(pin("other.playing"), 1);
}

TEST_F(Deck, StaysOnItsClipThroughAnEditAndCutsWhenItsCueListJumps) {
    play(deck_of("'clip': @clip, 'jump': @list.jumped, 'duration': 8", R"(
        'list': {'type': 'cue.list', 'inputs': {'cues': ['1 10', '2 20']}},
        'clip': {'type': 'cue.value', 'inputs': {'list': @list, 'cues': [0, 1, 2], 'values': [0, 1, 2]}},)"));
    step(2);
    call("clock_locate", "'seconds': 25.1");
    step();
    EXPECT_EQ(color(), blue);
    call("cue_jump", "'number': 1");
    step();
    EXPECT_EQ(color(), green);
    set("out", "clips", "[@green, @blue]");
    step();
    EXPECT_EQ(color(), green);
    EXPECT_EQ(pin("out.playing"), 0);
}

TEST_F(Deck, AHiddenClipCanBeCuedUpAndHearsOfAStringNowAndThen) {
    play(look("a") + R"(
        'code': {'type': 'time.timecode'}, 'meter': {'type': 'string.value', 'inputs': {'text': @code}},
        'copy': {'type': 'string.trim', 'inputs': {'text': @code}},
        'text': {'type': 'image.text', 'inputs': {'image': @a, 'text': @copy}},
        'out': {'type': 'deck.play', 'inputs': {'clips': @text, 'clip': -1}})");
    step(2);
    call("timeline_control", "'seek': 5");
    step(130);
    EXPECT_EQ(pin("copy"), "00:00:12:00");
    call("deck_launch", "'clip': 0, 'now': true");
    step(2);
    EXPECT_NEAR(pin("a_time"), 5.1, 1e-9);
    EXPECT_EQ(pin("copy"), pin("code"));
}

TEST_F(Deck, AHeldFrameShowsEditsToWhatFeedsItsClip) {
    play(R"('wave': {'type': 'time.lfo', 'inputs': {'low': 0, 'high': 0}},
            'shared': {'type': 'math.value', 'inputs': {'x': @wave}},
            'grey': {'type': 'image.solid', 'inputs': {'color': @wave}},
            'out': {'type': 'deck.play', 'inputs': {'clips': @grey}})");
    step(3);
    for (const char* level : {"1", "0", "1"}) {
        set("wave", "low", level);
        set("wave", "high", level);
        EXPECT_EQ(color()[0], *level == '1' ? 255 : 0);
    }
}

TEST_F(Deck, DecksThatFeedBackIntoEachOtherStillPlay) {
    play(std::string(colors) + R"(
        'last': {'type': 'image.feedback', 'inputs': {'image': @out}},
        'inner': {'type': 'deck.play', 'inputs': {'clips': [@green, @last]}},
        'before': {'type': 'image.feedback', 'inputs': {'image': @inner}},
        'other': {'type': 'deck.play', 'inputs': {'clips': [@before]}},
        'out': {'type': 'deck.play', 'inputs': {'clips': [@other, @last]}})");
    step(3);
    EXPECT_EQ(color(), green);
}

TEST_F(Deck, ALiveLaunchIsDrawnOnItsFrameAndASteadyOneAllocatesNothing) {
    std::string clips = "@a";
    for (int clip = 1; clip < 40; ++clip) {
        clips += ", @red";
    }
    const auto show = show::Document::parse(show_of(look("a") + std::string(colors) +
                                                    fmt::format(R"(
        'dots': {{'type': 'image.shapes', 'inputs': {{'size': 9, 'color': '#0f0'}}}},
        'soft': {{'type': 'image.blur', 'inputs': {{'image': @dots}}}},
        'mirror': {{'type': 'image.mirror', 'inputs': {{'image': @soft}}}},
        'out': {{'type': 'deck.play', 'inputs': {{'clips': [{}, @mirror], 'transition': 'cut', 'quantize': 'now'}}}})",
                                                                clips)),
                                            folder / "show.json");
    graph::Library library;
    engine::Engine engine({});
    engine::Program program = engine.compile(show.settings(), graph::link(show, nodes::registry(), library));
    engine.swap(program);
    ASSERT_TRUE(
        eventually([&] { return engine.redraw(engine::Patience::live), engine.submit(), engine.images().warm(); }));
    graph::Frame frame;
    const auto run = [&] {
        ++frame.index;
        const bool drawn = engine.run(frame, engine::Patience::live);
        engine.submit();
        return drawn;
    };
    for (int settle = 0; settle < 5; ++settle) {
        run();
    }
    const std::uint64_t before = allocations();
    ++frame.index;
    engine.evaluator().advance(frame);
    engine.evaluator().evaluate();
    EXPECT_EQ(allocations(), before);

    auto edited = show;
    show::apply_patch(edited, R"([{"op": "add", "path": "/nodes/out/inputs/clip", "value": 40}])", {});
    if (auto edit = engine.evaluator().netlist().edit(edited, "out", "clip")) {
        engine.evaluator().apply(std::move(*edit));
    }
    EXPECT_TRUE(run());
    gpu::Readback picture = engine.gpu().read_back(engine.images().picture());
    engine.submit();
    EXPECT_THAT(picture.wait().first(3), testing::ElementsAre(std::byte{0}, std::byte{255}, std::byte{0}));
}

TEST_F(Deck, HiddenClipsDispatchNothing) {
    folder.write("glow.fs", R"(/*{"PASSES": [{"TARGET": "last", "PERSISTENT": true}]}*/
        void main() { gl_FragColor = IMG_THIS_PIXEL(last) + 0.01; })");
    folder.write("show.json", show_of(look("a") + R"(
        'time': {'type': 'time.clock'},
        'glow': {'type': 'shader.pixel', 'inputs': {'file': 'glow.fs'}},
        'last': {'type': 'image.feedback', 'inputs': {'image': @trail}},
        'trail': {'type': 'image.blend', 'inputs': {'a': @last, 'b': @a, 'opacity': 0.1}},
        'sparks': {'type': 'scene.particles'},
        'scene': {'type': 'scene.render', 'inputs': {'scene': @sparks}},
        'still': {'type': 'image.checker'},
        'out': {'type': 'deck.play', 'inputs': {'clips': [@still, @glow, @trail, @scene]}})"));
    const Finished finished = ghostlight(folder, {"render", "show.json", "--frames", "200", "--report", "report.json"});
    ASSERT_EQ(finished.exit.code, 0) << finished.errors;
    const Json report = Json::parse(read_file(folder / "report.json", 1 << 20));
    EXPECT_LT(report["dispatches_per_frame"], 0.03) << report;
}

} // namespace
} // namespace ghost::test

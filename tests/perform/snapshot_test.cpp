#include "shows.hpp"

namespace ghost::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view bank = R"(
    'bank': {'type': 'snapshot.bank', 'inputs': {'curve': 'linear', 'recall': [false, false, false, false], 'store': [false, false, false, false]}},
    'x': {'type': 'snapshot.value', 'inputs': {'bank': @bank, 'value': 5, 'values': [10, 20, 30]}},
    'pair': {'type': 'snapshot.value', 'inputs': {'bank': @bank, 'value': [0, 0], 'values': [1, 2, 3, 4]}},
    'word': {'type': 'snapshot.value', 'inputs': {'bank': @bank, 'value': 'live', 'values': ['a', 'b', 'c']}})";

TEST(Snapshots, MorphFromWhereTheyAreAndYieldToAHand) {
    Rehearsal show(bank);
    EXPECT_EQ(show.run().number("x"), 5);
    show.put("bank", "snapshot", "0");
    EXPECT_NEAR(show.run(5).number("x"), 7, 1e-9);
    EXPECT_EQ(show.text("word"), "a");
    show.put("bank", "recall", "[false, false, true, false]");
    EXPECT_NEAR(show.run(6).number("x"), 18.5, 1e-9);
    EXPECT_NEAR(show.numbers("pair")[0], 0.7, 1e-9) << "it is not in that snapshot, and goes on to the last";
    show.put("x", "value", "6");
    EXPECT_EQ(show.run(3).number("x"), 6);
    show.put("bank", "morph", "0.25");
    EXPECT_EQ(show.run().number("x"), 12.5);
    EXPECT_THAT(show.numbers("pair"), ElementsAre(1.5, 2.5));
}

TEST(Snapshots, ATriggerStoresOneUntilTheShowsIsEdited) {
    Rehearsal show(bank);
    show.put("bank", "duration", "0");
    show.put("bank", "store", "[false, true, false, false]");
    show.run();
    show.put("x", "value", "6");
    show.run();
    show.put("bank", "snapshot", "1");
    EXPECT_EQ(show.run().number("x"), 5);
    show.put("x", "values", "[11, 20, 30]");
    EXPECT_EQ(show.run().number("x"), 5);
    show.put("x", "values", "[11, 21, 30]");
    EXPECT_EQ(show.run().number("x"), 21);
}

using Capturing = Performing;

TEST_F(Capturing, WiresInputsThroughTheBankAndIsOneEdit) {
    play(R"('bank': {'type': 'snapshot.bank', 'inputs': {'curve': 'linear'}},
            'knob': {'type': 'midi.cc', 'inputs': {'number': 7, 'value': 1}},
            'ink': {'type': 'image.solid', 'inputs': {'color': '#f00'}},
            'out': {'type': 'image.blend', 'inputs': {'b': @ink, 'opacity': @knob}})");
    const Json before = get("");
    call("snapshot_capture", "'name': 'warm', 'pins': ['ink.color', 'out.opacity', 'out.mode']");
    call("undo");
    EXPECT_EQ(get(""), before);
    call("redo");
    step();
    EXPECT_EQ(color(), red);
    set("ink_color_snapshot", "value", "'#00f'");
    call("control_input", "'midi': [176, 7, 0]");
    step();
    EXPECT_EQ(call("snapshot_capture", "'name': 'dark', 'pins': ['ink.color']")["index"], 1);
    EXPECT_EQ(get("/nodes/out_opacity_snapshot/inputs/values"), Json::array({1, 0}));
    EXPECT_THAT(refusal("snapshot_recall", "'index': 2"), HasSubstr("has 2 snapshots"));
    call("snapshot_recall", "'name': 'warm', 'duration': 2");
    step(6);
    kill_engine();
    await_engine();
    step(5);
    EXPECT_NEAR(pin("ink_color_snapshot")[2], 0.5, 1e-9);
    step(10);
    EXPECT_EQ(color(), red);
    EXPECT_THAT(refusal("snapshot_recall", "'name': 'worm'"), HasSubstr("did you mean \"warm\""));
    EXPECT_THAT(refusal("snapshot_capture", "'name': 'x', 'pins': ['out.b']"),
                HasSubstr("nothing that a snapshot can keep"));
    EXPECT_THAT(refusal("snapshot_capture", "'name': 'x', 'pins': ['out.opacty']"), HasSubstr("did you mean"));
}

} // namespace
} // namespace ghost::test

#include "shows.hpp"
#include "support/allocations.hpp"
#include "support/eventually.hpp"

#include <fmt/format.h>

#include <random>

namespace ghost::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// "level" is 0, and cues 1, 2 and 4 take it to 10, 20 and 40. "count" says how often each of cues 1 to 4 has fired.
std::string list_of(std::string_view cues, std::string_view fade = "0") {
    return fmt::format(R"(
        'list': {{'type': 'cue.list', 'inputs': {{'cues': [{}], 'go': false, 'back': false, 'reset': false}}}},
        'level': {{'type': 'cue.value', 'inputs': {{'list': @list, 'cues': [0, 1, 2, 4], 'values': [0, 10, 20, 40], 'fade': {}}}}},
        'at': {{'type': 'cue.at', 'inputs': {{'list': @list, 'cue': [1, 2, 3, 4]}}}},
        'last': {{'type': 'flow.delay', 'inputs': {{'x': @count, 'initial': [0, 0, 0, 0]}}}},
        'count': {{'type': 'math.add', 'inputs': {{'a': @last, 'b': @at.fired}}}})",
                       cues, fade);
}

constexpr std::string_view by_hand = "'1 go Open', '2 go The storm', '3 go', '4 go End'";

TEST(CueList, GoRunsEachCueOnceAndValuesTrack) {
    Rehearsal show(list_of(by_hand));
    EXPECT_EQ(show.run().number("list.number"), 0);
    EXPECT_EQ(show.text("list.next_name"), "Open");
    for (const double level : {10, 20, 20, 40, 40}) {
        EXPECT_EQ(show.press("list", "go").number("level"), level);
    }
    EXPECT_THAT(show.run(5).numbers("count"), ElementsAre(1, 1, 1, 1));
    EXPECT_EQ(show.number("list.next"), 0);
    EXPECT_EQ(show.press("list", "back").press("list", "back").text("list.name"), "The storm");
    EXPECT_EQ(show.number("level"), 20);
    EXPECT_EQ(show.press("list", "reset").number("level"), 0);
    EXPECT_THAT(show.numbers("count"), ElementsAre(1, 1, 1, 1));
    EXPECT_THAT(show.errors(), IsEmpty());
}

TEST(CueList, AFadeGoesOnUnderLaterCuesAndIsTakenOverWhereItIs) {
    Rehearsal show(list_of(by_hand, "[0, 1, 2, 1]"));
    EXPECT_NEAR(show.run().press("list", "go").run(4).number("level"), 4, 1e-9);
    EXPECT_NEAR(show.press("list", "go").number("level"), 5, 1e-9);
    EXPECT_NEAR(show.run(4).press("list", "go").run(5).number("level"), 12.5, 1e-9);
    EXPECT_EQ(show.run(10).number("level"), 20);
}

TEST(CueList, FollowOnsKeepTimeAndWaitAfterAJump) {
    Rehearsal show(list_of("'1 go', '2 +0.25', '3 +0', '4 +0.25'"));
    EXPECT_EQ(show.run(20).number("list.number"), 0);
    EXPECT_NEAR(show.press("list", "go").number("list.wait"), 0.25, 1e-9);
    EXPECT_THAT(show.run(3).numbers("count"), ElementsAre(1, 1, 1, 0));
    EXPECT_NEAR(show.number("list.since"), 0.05, 1e-9);
    EXPECT_EQ(show.run(2).number("list.number"), 4);
    EXPECT_EQ(show.press("list", "back").run(20).number("list.number"), 3);
}

TEST(CueList, TimecodeFiresEachCueOnceAndALocateFiresNone) {
    Rehearsal show(list_of("'1 01:00:01:00', '2 01:00:02:15', '3 +1', '4 10'", "2"));
    show.put("list", "offset", "'01:00:00:00'");
    EXPECT_THAT(show.run(25).numbers("count"), ElementsAre(1, 0, 0, 0));
    EXPECT_THAT(show.run().numbers("count"), ElementsAre(1, 1, 0, 0));
    EXPECT_NEAR(show.locate(10.5).number("level"), 25, 1e-9);
    EXPECT_THAT(show.numbers("count"), ElementsAre(1, 1, 0, 0));
    EXPECT_EQ(show.locate(3.7).number("list.number"), 3);
    EXPECT_THAT(show.numbers("at.since"), ElementsAre(0, 0, DoubleNear(0.2, 1e-9), 0));
    EXPECT_EQ(show.locate(0.5).number("level"), 0);
    EXPECT_THAT(show.locate(10).numbers("count"), ElementsAre(1, 1, 0, 1)) << "it fires what it lands on";
    EXPECT_THAT(show.locate(9.95).run(2).numbers("count"), ElementsAre(1, 1, 0, 1)) << "a wobble fires nothing";
    EXPECT_THAT(show.errors(), IsEmpty());
}

TEST(CueList, TheOperatorMayBeAheadOfTimecode) {
    Rehearsal show(list_of("'1 1', '2 go', '3 5', '4 9'"));
    EXPECT_EQ(show.run(15).press("list", "go").locate(3).number("list.number"), 2) << "within one stretch";
    EXPECT_EQ(show.press("list", "go").run(40).number("list.number"), 3);
    EXPECT_THAT(show.run(30).numbers("count"), ElementsAre(1, 1, 1, 1));
    show.put("list", "chase", "false");
    EXPECT_EQ(show.locate(0).run(20).number("list.number"), 4);
    show.put("list", "chase", "true");
    EXPECT_EQ(show.run().number("list.number"), 1);
}

TEST(CueList, ACueThatWasRunEarlyOutlastsALocate) {
    Rehearsal show(list_of("'1 1', '2 10', '3 20', '4 30'"));
    EXPECT_EQ(show.run(50).press("list", "go").locate(6).run(50).number("list.number"), 2);
    EXPECT_THAT(show.press("list", "go").locate(20).run(3).numbers("count"), ElementsAre(1, 1, 1, 0));
    EXPECT_EQ(show.locate(5).number("list.number"), 1) << "back past a time";
}

TEST(CueList, AGoToACueThatIsNotThereFiresNothing) {
    Rehearsal show(list_of("'1 go', '3 go'"));
    show.run().press("list", "go");
    for (const char* number : {"2", "99"}) {
        show.put("list", "cue", number);
        EXPECT_THAT(show.run().errors(), ElementsAre(HasSubstr("there is no cue")));
    }
    show.put("list", "offset", "'1:00'");
    EXPECT_THAT(show.press("list", "go").numbers("count"), ElementsAre(1, 0, 1, 0));
    EXPECT_THAT(show.errors(), ElementsAre(HasSubstr("offset")));
    show.put("level", "values", "[0, 1]");
    EXPECT_THAT(show.run().errors(), testing::Contains(HasSubstr("4 keys, but 2 values")));
}

TEST(CueList, AStallCostsFollowOnsFadesAndTimelinesNoTime) {
    Rehearsal show(list_of("'1 0', '2 +1', '3 +0.5', '4 2'", "[0, 10, 10, 0]") + ", 't': {'type': 'timeline.play'}");
    show.frame.seconds = 0.2;
    show.run();
    show.frame.seconds = 0.9;
    EXPECT_NEAR(show.run().number("level"), 0.9, 1e-9);
    show.frame.seconds = 3;
    EXPECT_THAT(show.run().numbers("count"), ElementsAre(1, 1, 1, 1));
    EXPECT_NEAR(show.number("t"), 2.8, 1e-9);
}

TEST(CueList, ALocateGivesWhatPlayingThereWould) {
    std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed)
    for (int trial = 0; trial < 40; ++trial) {
        std::string cues = "'1 0.33'";
        std::string fades = "[0";
        double time = 0.33;
        for (int cue = 2; cue <= 4; ++cue) {
            time += static_cast<double>(random() % 200) / 97;
            const std::array whens{std::string("go"), fmt::format("+{}", static_cast<double>(random() % 150) / 89),
                                   fmt::format("{}", time), fmt::format("{}", time)};
            cues += fmt::format(", '{} {}'", cue, whens[random() % 4]);
            fades += fmt::format(", {}", random() % 4);
        }
        Rehearsal played(list_of(cues, fades + "]"));
        Rehearsal located(list_of(cues, fades + "]"));
        located.run();
        for (int look = 0; look < 12; ++look) {
            played.run(7);
            located.locate(random() % 2 == 0 ? -1 : 20).locate(played.frame.seconds - 0.1);
            for (const char* pin : {"level", "list.number", "list.wait", "at.since"}) {
                ASSERT_THAT(located.numbers(pin), testing::Pointwise(DoubleNear(1e-6), played.numbers(pin)))
                    << pin << " of " << cues << " at " << played.frame.seconds;
            }
        }
    }
}

TEST(CueList, ABadRowIsLeftOutAndEditsDoNotMoveTheList) {
    Rehearsal show(list_of(by_hand));
    show.run().press("list", "go").press("list", "go");
    show.put("list", "rate", "'25'");
    for (const auto& [row, reason] : {std::pair("x go", "its number first"),
                                      {"1 go", "above 2"},
                                      {"3 soon", "a timecode"},
                                      {"3 00:00:01:29", "no frame"},
                                      {"3 1:2", "no timecode"},
                                      {"3 +-1", "after the +"}}) {
        show.put("list", "cues", fmt::format("['0.5 go', '1 go', '2 go Still here', '{}', '4 go']", row));
        EXPECT_THAT(show.run().errors(), ElementsAre(AllOf(HasSubstr("cues[3]"), HasSubstr(reason))));
        EXPECT_EQ(show.text("list.name"), "Still here");
    }
    EXPECT_EQ(show.press("list", "go").number("level"), 40);
}

TEST(CueList, ASteadyFrameAllocatesNothing) {
    Rehearsal show(list_of("'1 0.2', '2 0.4', '3 go', '4 100'", "50"));
    show.run(10);
    const std::uint64_t before = allocations();
    show.run(10);
    EXPECT_EQ(allocations(), before);
}

using Cues = Performing;

TEST_F(Cues, CommandsGoAndJumpAndARecordingRepeatsThem) {
    play(list_of(by_hand, "1"), {"--paused", "--record", "take.rec"});
    call("cue_go");
    call("cue_go", "'node': 'list'");
    step(6);
    EXPECT_NEAR(pin("level"), 10, 1e-9);
    call("cue_jump", "'number': 4");
    step();
    EXPECT_EQ(pin("level"), 40);
    call("cue_go", "'number': 1");
    step(6);
    EXPECT_NEAR(pin("level"), 25, 1e-9);
    EXPECT_EQ(call("pin_get", "'pin': 'count'")["value"], Json::array({2, 1, 0, 0}));
    EXPECT_EQ(call("perform_status")["nodes"][0]["next_name"], "The storm");
    EXPECT_THAT(refusal("cue_go", "'number': 7"), HasSubstr("no cue 7"));
    EXPECT_THAT(refusal("cue_jump", ""), HasSubstr("exactly one of"));
    EXPECT_THAT(refusal("cue_go", "'node': 'level'"), HasSubstr("not a cue.list"));
    EXPECT_THAT(refusal("deck_launch", "'clip': 0"), HasSubstr("no deck.play"));

    const std::string hash = call("state_hash")["state_hash"];
    call("quit");
    host->wait_for_exit();
    EXPECT_THAT(ghostlight(folder, {"render", "show.json", "--replay", "take.rec", "--report", "/dev/stdout"}).output,
                HasSubstr(hash));
}

TEST_F(Cues, ValidateFindsABadRow) {
    folder.write("show.json", show_of(list_of("'1 go', '2 og Storm'")));
    const Finished finished = ghostlight(folder, {"validate", "show.json"});
    EXPECT_EQ(finished.exit.code, 1);
    EXPECT_THAT(finished.output + finished.errors, HasSubstr(R"(show.json:2: node "list": cues[1], "2 og Storm")"));
}

TEST_F(Cues, NoneIsLostOrFiresTwiceWhereverTheEngineDies) {
    std::string nodes = R"('by_hand': {'type': 'cue.list', 'inputs': {'cues': ['1 go')";
    std::string timed = R"(]}}, 'timed': {'type': 'cue.list', 'inputs': {'cues': ['1 0')";
    for (int cue = 2; cue <= 3000; ++cue) {
        nodes += cue <= 20 ? fmt::format(", '{} go'", cue) : "";
        timed += fmt::format(", '{} {}'", cue, cue % 2 == 0 ? "+0.02" : fmt::format("{}", cue * 0.04));
    }
    play(nodes + timed + R"(]}},
        'all': {'type': 'spread.linear', 'inputs': {'start': 1, 'end': 3000, 'count': 3000}},
        'whole': {'type': 'math.round', 'inputs': {'x': @all}},
        'at': {'type': 'cue.at', 'inputs': {'list': @timed, 'cue': @whole}},
        'now': {'type': 'spread.sum', 'inputs': {'x': @at.fired}},
        'last': {'type': 'flow.delay', 'inputs': {'x': @count}},
        'count': {'type': 'math.add', 'inputs': {'a': @last, 'b': @now}})",
         {});
    for (int round = 0; round < 4; ++round) {
        await_engine();
        call("cue_go", "'node': 'by_hand'");
        std::this_thread::sleep_for(std::chrono::milliseconds(round * 40));
        kill_engine();
        call("cue_go", "'node': 'by_hand'"); // While there is none, or it is dying.
    }
    await_engine();
    step(3);
    EXPECT_EQ(pin("by_hand.number"), 8);
    EXPECT_GT(pin("timed.number"), 4);
    EXPECT_EQ(pin("count"), pin("timed.number"));
}

} // namespace
} // namespace ghost::test

#include "seat.hpp"
#include "support/eventually.hpp"

#include <gmock/gmock.h>

namespace ghost::test {
namespace {

TEST(Window, DecksCuesAndTimelinesArePlayedAndEdited) {
    const Scratch folder;
    folder.write("show.json", small_show(R"(
        "red": {"type": "image.solid", "inputs": {"color": "#ff0000"}},
        "blue": {"type": "image.solid", "inputs": {"color": "#0000ff"}},
        "deck": {"type": "deck.play", "inputs": {"clips": [{"from": "red"}, {"from": "blue"}], "quantize": "now", "transition": "cut"}},
        "cues": {"type": "cue.list", "inputs": {"cues": ["1 go Open", "2 go Storm"]}},
        "timeline": {"type": "timeline.play", "inputs": {"length": 10, "play": false}},
        "level": {"type": "timeline.track", "inputs": {"position": {"from": "timeline"}, "times": [0, 5], "values": [0, 1]}})",
                                         R"("output": "deck", "fps": 20,)"));
    const auto host = play(folder, {});
    Remote show(folder / "show.json");
    Seat seat(folder);
    seat.click("button Lock");
    seat.click("tab Decks");
    seat.click("clip blue");
    EXPECT_TRUE(seat.will_see("playing blue"));
    EXPECT_TRUE(eventually([&] { return seat.color_at(seat.find("picture viewer")) == 0x0000ff; }));
    seat.click("tab Cues");
    seat.click("button GO");
    EXPECT_TRUE(seat.will_see("current cue 1"));
    seat.key("ctrl+l");
    seat.enter("field cue 1 2", "Calm sea");
    EXPECT_TRUE(eventually([&] { return show.pin("cues.next_name").string() == "Calm sea"; }));

    seat.click("tab Timeline");
    seat.drag(seat.find("key level.1"), {seat.find("lane level", 0.8).x, seat.find("key level.1").y});
    EXPECT_NEAR(Value{show.get("/nodes/level/inputs/times/1")}.number(), 8, 0.05);
    seat.click(seat.find("ruler timeline", 0.4));
    EXPECT_TRUE(eventually([&] { return std::abs(show.pin("level").number() - 0.5) < 0.03; }));
    seat.key("ctrl+z");
    EXPECT_EQ(show.get("/nodes/level/inputs/times"), "[0, 5]");
}

} // namespace
} // namespace ghost::test

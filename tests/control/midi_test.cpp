#include "booth.hpp"
#include "support/jack.hpp"

namespace ghost::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Message = MidiPeer::Message;

class Midi : public Booth {
protected:
    /// In good order, so that the bridges have left the server before the desk does.
    void TearDown() override {
        host->close_input();
        host->wait_for_exit();
    }

    void plug() {
        desk = std::make_unique<MidiPeer>("Desk");
        ASSERT_TRUE(eventually([&] { return desk->listeners() != 0; }));
    }
    void play_with_desk(const std::string& nodes) {
        open(nodes);
        plug();
    }
    /// The pin on the frame after these messages.
    std::string after(const std::vector<Message>& messages, std::string_view name) {
        desk->deliver(messages);
        return next(name);
    }
    void await_unplugged() {
        ASSERT_TRUE(eventually([&] { return call("control_status")["midi"]["inputs"][0]["connected"].empty(); }));
    }
    /// What the desk has been sent since the last call, once that is so many messages.
    std::vector<Message> sent(std::size_t count) {
        eventually([&] { return desk->received().size() >= seen + count; });
        std::vector<Message> all = desk->received();
        all.erase(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(std::exchange(seen, all.size())));
        return all;
    }

    JackServer server;
    std::unique_ptr<MidiPeer> desk;
    std::size_t seen = 0;
};

TEST_F(Midi, PlaysNotesAndKeepsOneThatEndsWithinAFrame) {
    play_with_desk(R"('pad': {'type': 'midi.note', 'inputs': {'port': 'desk', 'note': [60, 62], 'high': 127}},
                      'all': {'type': 'midi.notes'})");
    ASSERT_TRUE(eventually([&] { return desk->listeners() == 2; }));
    EXPECT_EQ(after({{0x90, 64, 127}, {0x92, 60, 127}}, "pad pad.on"), "[127,0][true,false]");
    EXPECT_EQ(now("all all.channels all.struck"), "[64,60][1,3][true,true]");
    EXPECT_EQ(after({{0xa2, 60, 127}}, "pad.on pad.gate pad.pressure"), "[false,false][true,false][1,0]");

    EXPECT_EQ(after({{0x90, 62, 1}, {0x80, 62, 0}, {0x92, 60, 0}}, "pad.gate"), "[false,true]");
    EXPECT_EQ(now("pad.on pad.off all"), "[false,true][true,true][64,62]");
    EXPECT_EQ(next("pad.gate all all.off"), "[false,false][64][false]");
    EXPECT_EQ(after({{0xb1, 123, 0}}, "all"), "[64]");
    EXPECT_EQ(after({{0xb0, 123, 0}}, "all"), "[]");
}

TEST_F(Midi, ReadsEveryKindOfController) {
    play_with_desk(
        R"('cc': {'type': 'midi.cc', 'inputs': {'channel': 2, 'number': [7, 8], 'low': 1, 'high': 128, 'value': 5}},
        'fine': {'type': 'midi.cc', 'inputs': {'number': 1, 'mode': '14bit', 'high': 16383}},
        'whole': {'type': 'math.round', 'inputs': {'x': {'from': 'fine'}}},
        'a': {'type': 'midi.cc', 'inputs': {'number': 70, 'mode': 'relative', 'step': 0.125, 'value': 0.5}},
        'b': {'type': 'midi.cc', 'inputs': {'number': 71, 'mode': 'relative_offset', 'step': 0.125, 'value': 0.5}},
        'c': {'type': 'midi.cc', 'inputs': {'number': 72, 'mode': 'relative_sign', 'step': 0.125, 'value': 0.5}},
        'bend': {'type': 'midi.bend'}, 'touch': {'type': 'midi.pressure'}, 'program': {'type': 'midi.program'})");
    EXPECT_EQ(after({{0xb1, 7, 127}, {0xb0, 8, 127}, {0xb1, 40, 127}}, "cc"), "[128,5]");

    EXPECT_EQ(after({{0xb0, 1, 1}, {0xb0, 33, 127}}, "whole"), "[255]");
    EXPECT_EQ(after({{0xb0, 1, 2}}, "whole"), "[255]"); // Neither 256 nor 383 while the low half is on its way.
    EXPECT_EQ(after({{0xb0, 33, 3}}, "whole"), "[259]");
    EXPECT_EQ(after({{0xb0, 33, 4}, {0xb0, 1, 3}}, "whole"), "[260]");
    step(3);
    EXPECT_EQ(now("whole"), "[384]");

    desk->deliver({{0xb0, 70, 126}, {0xb0, 71, 62}, {0xb0, 72, 66}, {0xb0, 70, 1}, {0xb0, 71, 65}, {0xb0, 72, 1}});
    EXPECT_EQ(next("a b c"), "[0.375][0.375][0.375]");
    EXPECT_EQ(after({{0xb0, 70, 63}, {0xb0, 70, 127}}, "a"), "[0.875]");

    EXPECT_EQ(after({{0xe0, 0, 0}, {0xd0, 127}, {0xc5, 57}}, "bend touch program"), "[-1][1][57]");
    EXPECT_EQ(after({{0xe0, 0, 64}}, "bend"), "[0]");
    EXPECT_EQ(after({{0xe0, 127, 127}}, "bend"), "[1]");
}

TEST_F(Midi, TakesOverOnlyWhenTheControlReachesTheValue) {
    play_with_desk("'cc': {'type': 'midi.cc', 'inputs': {'high': 254, 'value': 128, 'takeover': true}}");
    EXPECT_EQ(after({{0xb0, 1, 0}, {0xb0, 1, 40}}, "cc cc.engaged"), "[128][false]");
    EXPECT_EQ(after({{0xb0, 1, 127}}, "cc cc.engaged"), "[254][true]"); // It has passed it.
    set("cc", "value", 20);
    EXPECT_EQ(after({{0xb0, 1, 120}}, "cc"), "[20]");
    EXPECT_EQ(after({{0xb0, 1, 0}}, "cc"), "[0]");
    desk.reset();
    await_unplugged();
    plug();
    EXPECT_EQ(after({{0xb0, 1, 127}}, "cc"), "[0]"); // It was moved meanwhile.
}

TEST_F(Midi, KeepsValuesWhileTheDeviceTheServerOrTheEngineIsAway) {
    server.stop();
    open("'cc': {'type': 'midi.cc', 'inputs': {'port': 'desk'}}, 'pad': {'type': 'midi.note', 'inputs': {'port': "
         "'desk'}}");
    ASSERT_TRUE(eventually([&] { return host->log().contains("waiting for a MIDI input with \"desk\""); }));
    server.start();
    plug();
    EXPECT_EQ(after({{0xb0, 1, 127}, {0x90, 60, 1}}, "cc pad.gate"), "[1][true]");

    desk.reset();
    server.stop();
    await_unplugged();
    EXPECT_EQ(next("cc pad.gate"), "[1][false]");
    restart_engine();
    server.start();
    plug();
    EXPECT_EQ(next("cc"), "[1]");
    EXPECT_EQ(after({{0xb0, 1, 0}}, "cc"), "[0]");
    EXPECT_EQ(status()["errors"].dump(), "[]");
    EXPECT_THAT(host->log(), testing::Not(testing::ContainsRegex("JACK|[jJ]ack|ALSA")));
}

TEST_F(Midi, EndsAFloodOnItsLatestValue) {
    play_with_desk("'cc': {'type': 'midi.cc', 'inputs': {'number': [1, 2]}}, 'pad': {'type': 'midi.note'}");
    std::vector<Message> flood{{0xb0, 2, 127}, {0x90, 60, 9}, {0x80, 60, 0}};
    for (int index = 0; index < 20'000; ++index) {
        flood.push_back({0xb0, 1, static_cast<std::uint8_t>(index % 100)});
    }
    flood.push_back({0xb0, 1, 127});
    desk->deliver(flood);
    ASSERT_TRUE(eventually([&] { return call("control_status")["thinned"] > 18'000; }));
    EXPECT_EQ(next("pad.on pad.off"), "[true][true]");
    EXPECT_TRUE(eventually([&] { return next("cc") == "[1,1]"; }));
}

TEST_F(Midi, LeavesNoNoteOnWhateverEndsItsNode) {
    desk = std::make_unique<MidiPeer>("Desk");
    const std::string node =
        R"({"type": "midi.note_out", "inputs": {"port": "desk", "note": [60, 64], "gate": true, "velocity": 1}})";
    open("'keys': " + node);
    EXPECT_EQ(ghostlight(folder, {"render", "show.json", "--frames", "2"}).exit.code, 0);
    EXPECT_EQ(desk->senders(), 0);
    step(2);
    EXPECT_THAT(sent(2), ElementsAre(Message{0x90, 60, 127}, Message{0x90, 64, 127}));
    set("keys", "note", {60, 67});
    step();
    EXPECT_THAT(sent(2), ElementsAre(Message{0x80, 64, 0}, Message{0x90, 67, 127}));
    host->patch(R"([{"op": "remove", "path": "/nodes/keys"}])");
    step();
    EXPECT_THAT(sent(2), ElementsAre(Message{0x80, 60, 0}, Message{0x80, 67, 0}));

    call("undo");
    step();
    EXPECT_THAT(sent(2), ElementsAre(Message{0x90, 60, 127}, Message{0x90, 67, 127}));
    restart_engine();
    EXPECT_THAT(sent(2), ElementsAre(Message{0x80, 60, 0}, Message{0x80, 67, 0}));
    set("keys", "note", {60, 67, 72});
    step();
    EXPECT_THAT(sent(1), ElementsAre(Message{0x90, 72, 127}));
    call("quit", {{"discard", true}});
    EXPECT_THAT(sent(1), ElementsAre(Message{0x80, 72, 0}));
}

TEST_F(Midi, DrivesAMotorFaderWithoutAnsweringItsOwnMoves) {
    play_with_desk(R"('cc': {'type': 'midi.cc', 'inputs': {'port': 'desk', 'number': 7, 'value': 1}},
        'smooth': {'type': 'flow.delay', 'inputs': {'x': {'from': 'cc'}, 'initial': 1}},
        'motor': {'type': 'midi.cc_out', 'inputs': {'port': 'desk', 'number': 7, 'x': {'from': 'smooth'}}})");
    step();
    EXPECT_THAT(sent(1), ElementsAre(Message{0xb0, 7, 127}));
    for (const std::uint8_t position : Message{100, 90, 80}) { // The show lags a frame behind the hand.
        after({{0xb0, 7, position}}, "cc");
    }
    step(30);
    set("cc", "value", 0);
    step(2);
    EXPECT_THAT(sent(1), ElementsAre(Message{0xb0, 7, 0}));
    after({{0xb0, 7, 0}}, "cc"); // An echo.
    host->patch(R"([
        {"op": "add", "path": "/nodes/a", "value": {"type": "midi.cc_out", "inputs": {"port": "desk", "x": 0.5, "fine": true}}},
        {"op": "add", "path": "/nodes/b", "value": {"type": "midi.bend_out", "inputs": {"port": "desk", "channel": 2}}},
        {"op": "add", "path": "/nodes/c", "value": {"type": "midi.program_out", "inputs": {"port": "desk", "program": 9}}}])");
    step(30);
    EXPECT_THAT(sent(4), testing::UnorderedElementsAre(Message{0xb0, 1, 64}, Message{0xb0, 33, 0}, Message{0xe1, 0, 64},
                                                       Message{0xc0, 9}));
}

TEST_F(Midi, LearnsTheNextControlAsAnEditThatCanBeUndone) {
    open("'out': {'type': 'image.blur', 'inputs': {'sigma': 3}}, 'flip': {'type': 'logic.toggle'}");
    const Json before = get("/nodes");
    int learning = host->send("control_learn", {{"pin", "out.sigma"}, {"high", 50}, {"takeover", true}});
    plug();
    desk->deliver({{0xf8}, {0x80, 60, 0}, {0xb2, 5, 100}, {0xb2, 37, 0}});
    EXPECT_EQ(host->receive(learning)["node"], "out_sigma_control");
    EXPECT_EQ(get("/nodes/out_sigma_control"), Json::parse(R"({"type": "midi.cc", "inputs": {"port": "Desk:out",
        "channel": 3, "number": 5, "mode": "14bit", "low": 0, "high": 50, "value": 3, "takeover": true}})"));
    EXPECT_EQ(next("out_sigma_control"), "[3]");
    EXPECT_EQ(get("/nodes/out/inputs/sigma/from"), "out_sigma_control");
    call("undo");
    EXPECT_EQ(get("/nodes"), before);

    learning = host->send("control_learn", {{"pin", "flip.trigger"}, {"from", "osc"}});
    step();
    call("control_input", {{"midi", {0x90, 60, 1}}});
    oscsend({"/go", "i", "0"});
    host->receive(learning);
    EXPECT_EQ(next("flip"), "[false]");
    oscsend({"/go", "i", "1"});
    EXPECT_EQ(next("flip"), "[true]");

    EXPECT_THAT(host->refusal("control_learn", {{"pin", "out.sigmo"}}), HasSubstr("did you mean \"sigma\""));
    EXPECT_THAT(host->refusal("control_learn", {{"pin", "out.image"}}), HasSubstr("no control can give"));
    EXPECT_THAT(host->refusal("control_learn", {{"pin", "out.sigma"}, {"wait_ms", 1}}),
                HasSubstr("no control was moved"));
}

} // namespace
} // namespace ghost::test

#include "io/midi/midi.hpp"
#include "support/eventually.hpp"
#include "support/jack.hpp"

#include <gmock/gmock.h>

namespace ghost::test {
namespace {

using testing::ElementsAre;
using Message = MidiPeer::Message;

std::vector<Message> take(io::MidiInput& input) {
    std::vector<Message> messages;
    while (const auto message = input.next()) {
        messages.emplace_back(std::from_range, message->bytes);
    }
    return messages;
}

void expect_heard(MidiPeer& peer, io::MidiInput& input) {
    ASSERT_TRUE(eventually([&] { return peer.listeners() == 1; }));
    peer.deliver({{0x90, 60, 100}});
    EXPECT_THAT(take(input), ElementsAre(Message{0x90, 60, 100}));
}

TEST(MidiPort, HearsEveryKindOfMessageFromThePortThatMatchesWithItsTime) {
    const JackServer server;
    MidiPeer desk("Lighting Desk");
    const MidiPeer other("Keys");
    io::MidiInput input("ting desk");
    ASSERT_TRUE(eventually([&] { return !input.next() && input.ports().known && desk.listeners() == 1; }));
    EXPECT_THAT(input.ports().connected, ElementsAre("Lighting Desk:out"));
    EXPECT_THAT(input.ports().others, ElementsAre("Keys:out"));

    const Clock::time_point before = Clock::now();
    const std::vector<Message> rest{{0xf1, 0x21}, {0xf0, 0x7f, 0x7f, 1, 1, 0x61, 2, 3, 4, 0xf7}, {0xb3, 7, 99}};
    desk.deliver({{0xf8}});
    const Clock::time_point after = Clock::now();
    desk.deliver(rest);
    const auto first = input.next();
    ASSERT_TRUE(first);
    const io::MidiMessage tick = first.value_or(io::MidiMessage{});
    EXPECT_THAT(tick.bytes, ElementsAre(0xf8));
    EXPECT_EQ(tick.port, "Lighting Desk:out");
    EXPECT_TRUE(tick.time > before && tick.time < after);
    EXPECT_EQ(take(input), rest);
}

TEST(MidiPort, FollowsADeviceAndAServerThatComeAndGo) {
    JackServer server(false);
    io::MidiInput input("desk");
    ASSERT_TRUE(eventually([&] { return !input.next() && input.ports().known; }));
    for (int life = 0; life < 2; ++life) {
        server.start();
        for (int plug = 0; plug < 2; ++plug) {
            MidiPeer desk("desk");
            expect_heard(desk, input);
        }
        server.stop();
        ASSERT_TRUE(eventually([&] { return !input.next() && input.ports().connected.empty(); }));
    }
}

TEST(MidiPort, BringsALateDeviceUpToDateAndEndsItsNotes) {
    const JackServer server;
    auto output = std::make_unique<io::MidiOutput>("synth");
    output->send(Message{0xb0, 7, 1});
    output->send(Message{0xb0, 7, 2});
    ASSERT_TRUE(eventually([&] { return output->flush(), output->ports().known; }));
    output->send(Message{0xb0, 7, 2});
    output->flush();
    const MidiPeer synth("synth");
    ASSERT_TRUE(eventually([&] { return !synth.received().empty(); }));
    for (const Message& message : {Message{0x91, 60, 9}, {0x91, 62, 9}, {0x81, 60, 0}}) {
        output->send(message);
    }
    output.reset();
    ASSERT_TRUE(eventually([&] { return synth.received().size() >= 5; }));
    EXPECT_THAT(synth.received(), ElementsAre(Message{0xb0, 7, 2}, Message{0x91, 60, 9}, Message{0x91, 62, 9},
                                              Message{0x81, 60, 0}, Message{0x81, 62, 0}));
}

} // namespace
} // namespace ghost::test

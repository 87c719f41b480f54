#include "booth.hpp"
#include "control/inbox.hpp"
#include "control/osc_router.hpp"
#include "control/recording.hpp"
#include "control/service.hpp"
#include "control/tape.hpp"
#include "io/midi/bridge.hpp"

#include <fnmatch.h>

#include <random>

namespace ghost::test {
namespace {

using control::Event;
using control::Events;

std::string random_text(std::mt19937& random, const std::vector<std::string_view>& pieces) {
    std::string text = "/a";
    for (auto count = random() % 6; count > 0; --count) {
        text += pieces[random() % pieces.size()];
    }
    return text;
}

TEST(OscPattern, AgreesWithTheShellWhereTheyMeanTheSame) {
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same on every run
    int matches = 0;
    for (int round = 0; round < 20'000; ++round) {
        const std::string pattern = random_text(random, {"a", "b", "/a", "/*", "*", "?", "[a-b]", "[!a]", "[c-]"});
        const std::string address = random_text(random, {"a", "b", "c", "-", "/a"});
        const bool expected = fnmatch(pattern.c_str(), address.c_str(), FNM_PATHNAME) == 0;
        ASSERT_EQ(io::osc_matches(pattern, address), expected) << pattern << " " << address;
        matches += expected ? 1 : 0;
    }
    EXPECT_GT(matches, 500);
}

TEST(OscPattern, HasListsAndAnyDepthAndNeverBacktracks) {
    EXPECT_TRUE(io::osc_matches("/{pad,pads}/1", "/pads/1"));
    EXPECT_FALSE(io::osc_matches("/{pad,pads}/1", "/pa/1"));
    EXPECT_TRUE(io::osc_matches("//gain", "/gain"));
    EXPECT_TRUE(io::osc_matches("/deck//gain", "/deck/1/eq/gain"));
    EXPECT_FALSE(io::osc_matches("/deck//gain", "/decks/gain"));
    EXPECT_FALSE(io::osc_matches("/[a", "/[a"));
    std::string stars = "/";
    for (int count = 0; count < 200; ++count) {
        stars += "*a";
    }
    EXPECT_FALSE(io::osc_matches(stars + "b", "/" + std::string(1000, 'a')));
}

TEST(OscRouter, TakesADamagedPacketWholeOrNotAtAll) {
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same on every run
    control::OscRouter router;
    router.claim("/a", 1);
    router.claim("/*", 1);
    const std::string sound =
        osc_bundle({osc_message("/a", {1, 2}), osc_bundle({io::write_osc({"/b", {}, {"text\0", 5}}, 'f')})});
    int refused = 0;
    for (int round = 0; round < 20'000; ++round) {
        std::string packet = sound.substr(0, sound.size() - (round % 4 == 0 ? random() % sound.size() : 0));
        packet[random() % packet.size()] = round % 2 == 0 ? static_cast<char>(random()) : "bsdh[N\0"[random() % 7];
        Events events;
        const bool taken = router.route(std::as_bytes(std::span(packet)), events).empty();
        ASSERT_TRUE(taken || events.empty());
        ASSERT_NO_THROW(Events().assign(events.bytes()));
        refused += taken ? 0 : 1;
    }
    EXPECT_GT(refused, 5000);
    EXPECT_LT(refused, 19'000);
}

TEST(Inbox, KeepsEachControlsLastTwoEventsInOrder) {
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same on every run
    control::Inbox inbox;
    std::map<control::Topic, std::vector<double>> sent;
    for (int count = 0; count < 30'000; ++count) {
        const control::Topic topic = random() % (1 + (random() % 300));
        Events one;
        one.add({.topic = topic, .numbers = {&sent[topic].emplace_back(count), 1}});
        inbox.add(one);
    }
    Events taken;
    inbox.take(taken, Clock::now() + std::chrono::minutes(1));
    std::map<control::Topic, std::vector<double>> kept;
    std::vector<double> order;
    taken.for_each(
        [&](const Event& event, std::uint32_t) { kept[event.topic].push_back(order.emplace_back(event.numbers[0])); });
    EXPECT_TRUE(std::ranges::is_sorted(order));
    EXPECT_LT(order.size(), 3000);
    EXPECT_EQ(order.size() + inbox.thinned(), 30'000);
    for (const auto& [topic, values] : sent) {
        const std::size_t last = std::min<std::size_t>(values.size(), 2);
        ASSERT_GE(kept[topic].size(), last);
        EXPECT_TRUE(std::ranges::equal(std::span(kept[topic]).last(last), std::span(values).last(last)));
    }
}

TEST(Stream, ComesBackFromARecordingInPlaceOfTheDevice) {
    const auto bytes = [](std::string_view text) { return std::as_bytes(std::span(text)); };
    control::Service live;
    live.set_mode(control::Service::Mode::recording);
    EXPECT_EQ(live.stream("microphone", bytes("loud")).size(), 4);
    std::string file(control::recording_head);
    control::Record::write_frame(file, {.seconds = 3}, live.events(), live.streams());

    const Scratch folder;
    const control::Record record =
        control::RecordingReader(folder.write("take.rec", file)).next().value_or(control::Record{});
    Events events;
    record.read_events(events);
    control::Service replay;
    replay.set_mode(control::Service::Mode::replay);
    replay.deliver(events);
    EXPECT_EQ(record.clock().seconds, 3);
    EXPECT_TRUE(std::ranges::equal(replay.stream("microphone", bytes("quiet")), bytes("loud")));
    EXPECT_TRUE(replay.stream("line", bytes("quiet")).empty());
}

TEST(Tape, WrapsAroundAndEndsRatherThanLoseAnything) {
    SharedMemory memory("tape");
    control::Tape tape(memory);
    tape.set_state(control::Tape::State::on);
    std::string put(control::Tape::capacity * 2 / 3, 'a');
    for (const char last : {'b', 'c'}) {
        put.back() = last;
        tape.put(put);
        std::string taken;
        tape.take(taken);
        EXPECT_TRUE(taken == put);
    }
    tape.put(put);
    tape.put(put);
    EXPECT_EQ(tape.state(), control::Tape::State::overrun);
}

TEST(PortName, MatchesAnyPartInAnyCaseButOnlyWholeNumbers) {
    EXPECT_TRUE(io::port_matches("", ""));
    EXPECT_TRUE(io::port_matches("KONTROL", "nanoKontrol2:MIDI 1 20:0"));
    EXPECT_TRUE(io::port_matches("capture_1", "system:midi_capture_1"));
    EXPECT_FALSE(io::port_matches("capture_1", "system:midi_capture_10"));
}

} // namespace
} // namespace ghost::test

#include "base/error.hpp"
#include "booth.hpp"

#include <fmt/format.h>

#include <fstream>
#include <random>

namespace ghost::test {
namespace {

using testing::HasSubstr;
using Osc = Booth;

constexpr const char* fader = "'fader': {'type': 'osc.in', 'inputs': {'address': '/fader'}}";

bool is_taken(const std::string& address, std::uint16_t port) try {
    const io::UdpListener listener(address, port);
    return false;
} catch (const Error&) {
    return true;
}

TEST_F(Osc, TakesEveryNumericTypeOnTheVeryNextFrame) {
    open(fmt::format("{}, 'not': {{'type': 'logic.not', 'inputs': {{'x': {{'from': 'fader'}}}}}}", fader));
    EXPECT_EQ(next("fader"), "[0]");
    for (const std::vector<std::string>& on : {std::vector<std::string>{"/fader", "T"},
                                               {"/fader", "i", "1"},
                                               {"/fader", "f", "1.0"},
                                               {"/fader", "d", "1"},
                                               {"/fader", "h", "1"}}) {
        oscsend(on);
        EXPECT_EQ(next("not"), "[false]") << on[1];
        oscsend({"/fader", "F"});
        EXPECT_EQ(next("not"), "[true]");
    }
    oscsend({"/fader", "fsiTh", "0.5", "skipped", "-3", "8000000000"});
    EXPECT_EQ(next("fader"), "[0.5,-3,1,8000000000]");
    EXPECT_EQ(now("fader.vector"), "[[0.5,-3,1,8000000000]]");
    for (int value = 0; value < 100; ++value) {
        send(osc_message("/fader", {static_cast<double>(value)}));
        ASSERT_EQ(next("fader"), fmt::format("[{}]", value));
    }
}

TEST_F(Osc, FiresForOneFrameAtEachMessageAndKeepsAShortPress) {
    open("'fader': {'type': 'osc.in', 'inputs': {'address': '/fader', 'low': 10, 'high': 20, 'value': 12}}");
    for (int repeat = 0; repeat < 2; ++repeat) {
        oscsend({"/fader"});
        EXPECT_EQ(next("fader.received"), "[true]");
        EXPECT_EQ(now("fader"), "[12]");
        EXPECT_EQ(next("fader.received"), "[false]");
    }
    oscsend({"/fader", "i", "1"});
    oscsend({"/fader", "i", "0"});
    EXPECT_EQ(next("fader.pressed"), "[true]");
    EXPECT_EQ(now("fader"), "[10]");
    oscsend({"/fader", "i", "0"});
    EXPECT_EQ(next("fader.pressed"), "[false]");
    set("fader", "value", 17);
    EXPECT_EQ(next("fader"), "[17]");
}

TEST_F(Osc, MatchesPatternsOnEitherSide) {
    open(
        R"('a': {'type': 'osc.in', 'inputs': {'address': '/pad/1'}}, 'b': {'type': 'osc.in', 'inputs': {'address': '/pad/2'}},
            'any': {'type': 'osc.text', 'inputs': {'address': '/pad/*', 'initial': 'none'}})");
    oscsend({"/pad/[1-2]", "i", "3"});
    EXPECT_EQ(next("a b any"), R"([3][3]["none"])");
    oscsend({"/pad/7", "sS", "héllo", "you"});
    oscsend({"/pad/7/deeper", "s", "unheard"});
    EXPECT_EQ(next("any any.address a"), R"(["héllo","you"]["/pad/7"][3])");
}

TEST_F(Osc, LandsNestedBundlesInOneFrameWhilePlaying) {
    open(R"('a': {'type': 'osc.in', 'inputs': {'address': '/a'}}, 'b': {'type': 'osc.in', 'inputs': {'address': '/b'}},
            'gap': {'type': 'math.subtract', 'inputs': {'a': {'from': 'a'}, 'b': {'from': 'b'}}},
            'torn': {'type': 'logic.latch', 'inputs': {'set': {'from': 'gap'}}})",
         {"--offscreen"});
    double value = 0;
    for (const std::int64_t end = status()["frame"].get<int>() + 20; status()["frame"] < end;) {
        for (int count = 0; count < 20; ++count) {
            ++value;
            send(osc_bundle({osc_message("/a", {value}), osc_bundle({osc_bundle({osc_message("/b", {value})})})}));
        }
    }
    EXPECT_EQ(next("b"), fmt::format("[{}]", value));
    EXPECT_EQ(now("torn"), "[false]");
}

TEST_F(Osc, ListensOnlyWhereTheShowAsks) {
    settings = Json::object();
    open(fader);
    EXPECT_TRUE(call("control_status")["osc"]["listening"].is_null());
    host->patch(fmt::format(R"([{{"op": "add", "path": "/osc", "value": {{"port": {}}}}}])", port));
    step();
    EXPECT_TRUE(is_taken("127.0.0.1", port));
    EXPECT_FALSE(is_taken("127.0.0.2", port)); // As it would be by a socket on every address.

    host->patch(R"([{"op": "add", "path": "/osc/bind", "value": "127.0.0.2"}])");
    step();
    EXPECT_FALSE(is_taken("127.0.0.1", port));
    oscsend({"/fader", "i", "5"}, "127.0.0.2");
    EXPECT_EQ(next("fader"), "[5]");

    EXPECT_THAT(host->refusal("show_patch", {{"patch", {{{"op", "add"}, {"path", "/osc/bind"}, {"value", "stage"}}}}}),
                HasSubstr("must be an address of this machine"));
    host->patch(R"([{"op": "remove", "path": "/osc"}])");
    EXPECT_EQ(next("fader"), "[5]");
    EXPECT_FALSE(is_taken("127.0.0.2", port));
}

TEST_F(Osc, ReportsAPortInUseAndTakesItWhenItIsFree) {
    std::optional<io::UdpListener> rival(std::in_place, "127.0.0.1", port);
    open(fader);
    const Json failing = await_status([](const Json& status) { return !status["errors"].empty(); });
    EXPECT_THAT(failing["errors"][0]["message"], HasSubstr(fmt::format("127.0.0.1:{}: Address already in use", port)));
    rival.reset();
    await_status([](const Json& status) { return status["errors"].empty(); });
    oscsend({"/fader", "i", "2"});
    EXPECT_EQ(next("fader"), "[2]");
}

TEST_F(Osc, KeepsValuesThroughEditsAndRestartsAndFiresNothingTwice) {
    open(fmt::format("{}, 'flip': {{'type': 'logic.toggle', 'inputs': {{'trigger': {{'from': 'fader.received'}}}}}}",
                     fader));
    oscsend({"/fader", "ff", "0.25", "0.5"});
    step();
    restart_engine();
    EXPECT_EQ(now("fader flip"), "[0.25,0.5][true]");
    EXPECT_EQ(next("fader flip fader.received"), "[0.25,0.5][true][false]");

    host->patch(R"([{"op": "add", "path": "/nodes/new", "value": {"type": "osc.in", "inputs": {"address": "/new"}}}])");
    oscsend({"/new", "i", "9"});
    EXPECT_EQ(next("new fader"), "[9][0.25,0.5]");
}

TEST_F(Osc, NeverLetsAStringNameAFile) {
    open(R"('text': {'type': 'osc.text', 'inputs': {'address': '/clip'}}, 'which': {'type': 'osc.in'},
            'late': {'type': 'flow.delay', 'inputs': {'x': {'from': 'text'}}},
            'path': {'type': 'string.concat', 'inputs': {'a': 'clips/', 'b': {'from': 'late'}}},
            'own': {'type': 'logic.select', 'inputs': {'then': '', 'else': '', 'condition': {'from': 'which'}}},
            'clip': {'type': 'image.file', 'inputs': {'file': {'from': 'own'}}})");
    EXPECT_EQ(status()["errors"].dump(), "[]");
    for (const char* source : {"text", "text.address", "path"}) {
        const Json patch{{{"op", "add"}, {"path", "/nodes/clip/inputs/file"}, {"value", {{"from", source}}}}};
        EXPECT_THAT(host->refusal("show_patch", {{"patch", patch}}), HasSubstr("cannot name a file"));
    }

    const std::string secret = folder.write("secret.png", host->screenshot_png());
    host.reset();
    port = free_port();
    settings["osc"]["port"] = port;
    open(R"('text': {'type': 'osc.text', 'inputs': {'address': '/clip'}},
            'out': {'type': 'image.file', 'inputs': {'file': {'from': 'text'}}})");
    oscsend({"/clip", "s", secret + ".missing"});
    step();
    const Json errors = status()["errors"];
    EXPECT_THAT(errors.dump(), testing::AllOf(HasSubstr("cannot name a file"), testing::Not(HasSubstr("secret"))));
}

TEST_F(Osc, OutlastsAFloodAndMalformedPacketsWithTheLatestValue) {
    open(fmt::format("{}, 'early': {{'type': 'osc.in', 'inputs': {{'address': '/early'}}}}", fader));
    const auto memory_kb = [pid = status()["engine_pid"].get<int>()] {
        std::ifstream pages(fmt::format("/proc/{}/statm", pid));
        long resident = 0;
        pages >> resident >> resident;
        return resident * 4;
    };
    const long before = memory_kb();
    send(osc_message("/early", {7}));
    const io::UdpSender sender("127.0.0.1", port);
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same on every run
    const std::vector<double> bulk(2000, 1);
    for (int burst = 1; burst <= 200;
         ++burst) { // 32 MB of numbers, were it all kept. Each burst fits the smallest socket.
        for (int index = 0; index < 20; ++index) {
            std::string broken = osc_bundle({osc_message("/early", {1}), osc_message("/early", {2})});
            broken.resize(41 + (random() % 14));
            sender.send(broken);
            sender.send(
                osc_bundle({osc_message(fmt::format("/junk/{}", random()), index < 10 ? bulk : std::vector{1.0}),
                            osc_message("/fader", {static_cast<double>(burst)})}));
        }
        ASSERT_TRUE(eventually([&] { return call("control_status")["osc"]["packets"] == 1 + (burst * 40); }));
    }
    sender.send(osc_message("/fader", {NAN}));
    EXPECT_EQ(next("fader early"), "[200][7]");
    const Json facts = call("control_status");
    EXPECT_EQ(facts["osc"]["refused"], 4001);
    EXPECT_GT(facts["thinned"], 4000);
    EXPECT_LT(memory_kb() - before, 16'000);
    EXPECT_EQ(status()["restarts"], 0);
}

TEST_F(Osc, SendsOnlyOnFramesThatRunAndNeverFromRender) {
    io::UdpListener peer("127.0.0.1", 0);
    const auto next_packets = [&] {
        std::string packets;
        eventually([&] {
            return peer.read([&](auto bytes) {
                packets.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
            }) != 0;
        });
        return packets;
    };
    // What liblo's own program sends for the same message.
    const auto packet_of = [](std::vector<std::string> words) {
        words.insert(words.begin(), {"oscsend", "-"});
        return run_process({std::move(words)}, std::chrono::minutes(1)).output;
    };
    open(fmt::format("'say': {{'type': 'osc.out', 'inputs': {{'address': '/level', 'x': [0.5, 2], 'host': 'localhost', "
                     "'port': {}}}}}",
                     peer.port()));
    EXPECT_EQ(ghostlight(folder, {"render", "show.json", "--frames", "2"}).exit.code, 0);
    set("say", "x", 7);
    host->screenshot();
    set("say", "x", {0.25, 2});
    step(3);
    EXPECT_EQ(next_packets(), packet_of({"/level", "ff", "0.25", "2"}));
    restart_engine();
    step();
    set("say", "type", "int");
    set("say", "text", "go");
    step();
    EXPECT_EQ(next_packets(), packet_of({"/level", "sii", "go", "0", "2"}));
}

} // namespace
} // namespace ghost::test

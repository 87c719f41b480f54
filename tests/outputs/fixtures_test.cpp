#include "hall.hpp"
#include "support/network.hpp"

namespace ghost::test {
namespace {

using Packet = Controller::Packet;

Packet part(const Packet& packet, std::ptrdiff_t from, std::ptrdiff_t count) {
    return {packet.begin() + from, packet.begin() + from + count};
}

class Fixtures : public Hall {
protected:
    Controller controller;
};

TEST_F(Fixtures, TakeTheirPixelsInTheOrderOfTheirWires) {
    write_png("grid.png", {3, 2}, [](int x, int y) { return Rgba{(10 * y) + x + 1, 100, 200, 255}; });
    Json show = plain_show();
    show["nodes"]["grid"] = {{"type", "image.file"}, {"inputs", {{"file", "grid.png"}}}};
    Json fixtures;
    const auto add = [&](const char* name, int universe, Json settings) {
        settings.update({{"universe", universe}, {"source", "grid"}, {"gamma", 1}});
        fixtures[name] = controller.fixture("artnet", settings);
    };
    add("snake", 0, {{"pixels", {3, 2}}, {"serpentine", true}, {"order", "grb"}});
    add("upright", 1, {{"pixels", {3, 2}}, {"vertical", true}, {"start", "bottom_right"}});
    add("strip", 0x1234, {{"pixels", 3}, {"line", {{1, 0.75}, {0, 0.75}}}, {"channel", 3}, {"order", "wbgr"}});
    add("par", 3, {{"points", {{0.5, 0.25}}}, {"brightness", 0.5}});
    fixtures["long"] = controller.fixture("artnet", {{"universe", 4}, {"pixels", 172}});
    play(show, {{"fixtures", fixtures}});

    controller.await_levels(0, {100, 1, 200, 100, 2, 200, 100, 3, 200, 100, 13, 200, 100, 12, 200, 100, 11, 200, 0});
    controller.await_levels(1, {13, 100, 200, 3, 100, 200, 12, 100, 200, 2, 100, 200, 11, 100, 200, 1});
    controller.await_levels(0x1234, {0, 0, 13, 187, 87, 0, 12, 188, 88, 0, 11, 189, 89, 0, 0});
    controller.await_levels(3, {1, 50, 100, 0});
    Packet full(512, 255);
    full[510] = full[511] = 0;
    controller.await_levels(4, full);
    set("flat", "color", "#808080");
    controller.await_levels(5, {56, 56, 56, 56, 56, 56, 0}); // An LED's light is in proportion to its level.

    const Packet packet = controller.await("a packet", [](const Packet& any) { return any[14] == 0x34; });
    EXPECT_EQ(part(packet, 0, 12), (Packet{'A', 'r', 't', '-', 'N', 'e', 't', 0, 0, 0x50, 0, 14}));
    EXPECT_NE(packet[12], 0);
    EXPECT_EQ(part(packet, 13, 5), (Packet{0, 0x34, 0x12, 2, 0}));
    edit("/fixtures/par/sync", true);
    controller.await("ArtSync", [](const Packet& any) {
        return any == Packet{'A', 'r', 't', '-', 'N', 'e', 't', 0, 0, 0x52, 0, 14, 0, 0};
    });
    edit("/fixtures/par/enabled", false);
    controller.await_levels(3, {0, 0, 0});
    await("five universes", [&] { return host->call("output_status")["dmx"]["universes"] == 5; });
}

TEST_F(Fixtures, SpeakSacnFromTheFirstPacketToTheLast) {
    play(plain_show(),
         {{"dmx", {{"sync_universe", 0x0203}}},
          {"fixtures",
           {{"a",
             controller.fixture("sacn", {{"pixels", 2}, {"universe", 0x0105}, {"priority", 150}, {"sync", true}})}}}});
    const auto next = [&] { return controller.await("a packet", [](const Packet&) { return true; }); };
    const Packet data = next();
    const Packet sync = next();
    const Packet root{0, 0x10, 0, 0, 'A', 'S', 'C', '-', 'E', '1', '.', '1', '7', 0, 0, 0};
    ASSERT_EQ(data.size(), 638);
    EXPECT_EQ(part(data, 0, 16), root);
    EXPECT_EQ(part(data, 16, 6), (Packet{0x72, 0x6e, 0, 0, 0, 4}));
    EXPECT_EQ(part(data, 38, 8), (Packet{0x72, 0x58, 0, 0, 0, 2, 'G', 'h'}));
    EXPECT_EQ(part(data, 108, 25), (Packet{150, 2, 3, data[111], 0, 1,   5,   0x72, 0x0b, 2,   0xa1, 0, 0,
                                           0,   1, 2, 1,         0, 255, 255, 255,  255,  255, 255,  0}));
    ASSERT_EQ(sync.size(), 49);
    EXPECT_EQ(part(sync, 16, 6), (Packet{0x70, 33, 0, 0, 0, 8}));
    EXPECT_EQ(part(sync, 22, 16), part(data, 22, 16));
    EXPECT_EQ(part(sync, 38, 11), (Packet{0x70, 11, 0, 0, 0, 1, sync[44], 2, 3, 0, 0}));
    EXPECT_EQ(next()[111], data[111] + 1);

    host->call("quit");
    host->wait_for_exit();
    std::vector<std::pair<int, int>> ending; // Options, and the first level.
    for (Packet packet; !(packet = controller.receive()).empty();) {
        if (packet.size() == 638 && packet[126] == 0) {
            ending.emplace_back(packet[112], packet[126]);
        }
    }
    EXPECT_EQ(ending, (std::vector<std::pair<int, int>>{{0, 0}, {0x40, 0}, {0x40, 0}, {0x40, 0}}));
}

TEST_F(Hall, FixturesAreReachedByMulticastAndOneThatIsNotHoldsUpNoOther) {
    if (!inside_own_network()) {
        return;
    }
    const Controller member(0xefff0105); // 239.255.1.5
    Json grouped = member.fixture("sacn", {{"pixels", 1}, {"universe", 0x0105}});
    grouped["address"] = "multicast";
    const Json lost{{"protocol", "artnet"}, {"address", "192.0.2.1"}, {"pixels", 1}};
    play(plain_show(), {{"dmx", {{"interface", "127.0.0.1"}}}, {"fixtures", {{"lost", lost}, {"grouped", grouped}}}});
    member.await("white", [](const Packet& packet) { return packet.at(126) == 255; });
    await("an error", [&] { return status()["errors"].dump().contains("cannot send to 192.0.2.1"); });
    host->call("venue_patch", {{"patch", Json::parse(R"([{"op": "remove", "path": "/fixtures/lost"}])")}});
    await("no error", [&] { return status()["errors"].empty(); });
}

TEST_F(Fixtures, FollowTheMasterWithNoEngine) {
    write_png("safe.png", {16, 9}, [](int, int) { return Rgba{0, 0, 200, 255}; });
    Json show = plain_show();
    show["safe_image"] = "safe.png";
    play(show, {{"fixtures", {{"a", controller.fixture("artnet", {{"pixels", 1}, {"gamma", 1}})}}}});
    controller.await_levels(0, {255, 255, 255});
    master({{"safe", true}});
    controller.await_levels(0, {0, 0, 200});
    master({{"safe", false}, {"fader", 0.2}, {"seconds", 0.2}});
    controller.await_levels(0, {51, 51, 51});

    master({{"blackout", true}});
    controller.await_levels(0, {0, 0, 0});
    shot("");
    kill(status()["engine_pid"], SIGSTOP);
    master({{"blackout", false}});
    with_no_engine("the colours", [&] {
        const Packet packet = controller.receive();
        return !packet.empty() && packet[18] == 51;
    });

    await("an engine", [&] { return status()["gpu"]["state"] == "ok"; });
    kill(status()["engine_pid"], SIGSTOP);
    const int step = host->send("clock_step"); // Which the blackout must not wait for.
    master({{"blackout", true}});
    host->cancel(step);
    const auto expect = [&](const Packet& levels) {
        with_no_engine("levels", [&] {
            const Packet packet = controller.receive();
            return !packet.empty() && part(packet, 18, 3) == levels;
        });
    };
    expect({0, 0, 0});
    master({{"blackout", false}, {"fader", 0.4}});
    expect({102, 102, 102});
    master({{"safe", true}});
    expect({0, 0, 80});
}

} // namespace
} // namespace ghost::test

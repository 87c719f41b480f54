#include "base/files.hpp"
#include "clocked.hpp"
#include "link_peer.hpp"
#include "support/eventually.hpp"
#include "support/network.hpp"

#include <fmt/format.h>

namespace ghost::test {
namespace {

/// Link multicasts on every network, so each of these tests runs itself again in a namespace that has only loopback.
class Linked : public Clocked {
protected:
    void await_phase_of(const LinkPeer& peer) {
        await_clock([&](const Json& now) {
            return now["source"] == "link" && std::abs(now["tempo"].get<double>() - peer.tempo()) < 0.01 &&
                   now["locked"] == true && std::abs(std::remainder(now["beat"].get<double>() - peer.beat(), 4)) < 0.1;
        });
    }
};

TEST_F(Linked, JoiningTappingAndRestartingLeaveTheOthersTempoAndPhaseAlone) {
    if (!inside_own_network()) {
        return;
    }
    LinkPeer peer(97);
    start(R"({"tempo": 140})");
    const std::string maps = fmt::format("/proc/{}/maps", status()["engine_pid"].get<int>());
    EXPECT_THAT(run_process({{"cat", maps}}, std::chrono::minutes(1)).output,
                testing::Not(testing::HasSubstr("ghostlight-link")));
    const double anchor = peer.anchor();

    start(R"({"tempo": 140, "link": true})");
    await_phase_of(peer);
    EXPECT_EQ(clock()["link_peers"], 1);
    call("clock_tap");
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    EXPECT_EQ(call("clock_tap")["leads"], false);
    host->patch(R"([{"op": "add", "path": "/clock/tempo", "value": 60}])");
    crash();
    await_phase_of(peer);
    EXPECT_NEAR(peer.tempo(), 97, 1e-3);
    EXPECT_NEAR(peer.anchor(), anchor, 1e-3);

    peer.set_tempo(171);
    await_phase_of(peer);
    EXPECT_EQ(clock()["locates"], 0);
}

TEST_F(Linked, AloneItIsNoSourceAndGivesNoTempoToThoseWhoComeLater) {
    if (!inside_own_network()) {
        return;
    }
    start(R"({"tempo": 140, "link": true, "quantum": 1})");
    for (const double tempo : {97.0, 180.0}) { // Each time, ours is by then well the older session.
        const double since = await_source("system")["seconds"];
        EXPECT_EQ(await_clock([&](const Json& now) { return now["seconds"] > since + 1; })["source"], "system");
        const LinkPeer peer(tempo);
        EXPECT_NEAR(await_source("link")["tempo"], tempo, 0.01);
        EXPECT_TRUE(eventually([&] { return peer.peers() == 1; }));
        EXPECT_NEAR(peer.tempo(), tempo, 0.01);
    }
    EXPECT_NEAR(await_source("system")["tempo"], 180, 0.01);
}

} // namespace
} // namespace ghost::test

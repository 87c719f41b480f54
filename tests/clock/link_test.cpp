#include "base/files.hpp"
#include "clocked.hpp"
#include "link_peer.hpp"
#include "support/eventually.hpp"

#include <fmt/format.h>

namespace ghost::test {
namespace {

/// Link multicasts on every network, so each of these tests runs itself again in a namespace that has only loopback.
class Linked : public Clocked {
protected:
    /// Whether this is that run. If not, it has been made and judged.
    static bool inside() {
        constexpr const char* mark = "GHOSTLIGHT_TEST_OUTER_NETWORK";
        const std::string network = std::filesystem::read_symlink("/proc/self/ns/net");
        if (const char* outer = std::getenv(mark); outer != nullptr) { // NOLINT(concurrency-mt-unsafe): nothing sets it
            return network != outer &&
                           run_process({{"ip", "link", "set", "lo", "up"}}, std::chrono::minutes(1)).exit.code == 0
                       ? true
                       : throw Error("this is not a network namespace of the test's own");
        }
        run_again(fmt::format("{}={}", mark, network));
        return false;
    }

    void await_phase_of(const LinkPeer& peer) {
        await_clock([&](const Json& now) {
            return now["source"] == "link" && std::abs(now["tempo"].get<double>() - peer.tempo()) < 0.01 &&
                   now["locked"] == true && std::abs(std::remainder(now["beat"].get<double>() - peer.beat(), 4)) < 0.1;
        });
    }

private:
    static void run_again(const std::string& mark) {
        if (run_process({{"unshare", "-rn", "true"}}, std::chrono::minutes(1)).exit.code != 0) {
            GTEST_SKIP() << "Link is not tested, because `unshare -rn` cannot make a network namespace here";
        }
        const std::string filter =
            fmt::format("--gtest_filter=Linked.{}", testing::UnitTest::GetInstance()->current_test_info()->name());
        const Finished run = run_process({{"unshare", "-rn", program_file(), filter}, {mark}}, std::chrono::minutes(4));
        EXPECT_THAT(run.output, testing::HasSubstr("[  PASSED  ] 1 test")) << run.errors;
    }
};

TEST_F(Linked, JoiningTappingAndRestartingLeaveTheOthersTempoAndPhaseAlone) {
    if (!inside()) {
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
    if (!inside()) {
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

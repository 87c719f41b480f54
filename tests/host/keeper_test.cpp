#include "keeper/back_off.hpp"
#include "keeper/watchdog.hpp"
#include "playing.hpp"

#include <fmt/format.h>
#include <sys/syscall.h>

namespace ghost::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class Keeping : public Playing {
protected:
    static std::string faulty() {
        return std::string(stateful) + R"(, "fault": {"type": "debug.fault", "inputs": {"x": {"from": "sum"}}},
            "after": {"type": "math.add", "inputs": {"a": {"from": "fault"}, "b": {"from": "sum"}}})";
    }
    void signal_engine(int signal) { kill(status()["engine_pid"], signal); }
    Json await_restarts(int count) {
        return await_status(
            [count](const Json& now) { return now["restarts"] == count && now["gpu"]["state"] == "ok"; });
    }
};

TEST_F(Keeping, ANewEngineHasTheEditsTheHistoryTheClockAndTheState) {
    play(faulty());
    step(5);
    set("sum", "b", 10);
    step(2);
    set("after", "b", 1000);
    const Json before = status();
    for (const int signal : {SIGKILL, SIGSTOP}) {
        signal_engine(signal);
        const Json now = await_restarts(signal == SIGKILL ? 1 : 2);
        EXPECT_NE(now["engine_pid"], before["engine_pid"]);
        for (const char* same : {"frame", "paused", "clock", "errors"}) {
            EXPECT_EQ(now[same], before[same]);
        }
        EXPECT_EQ(pin("sum"), Json::array({25}));
    }
    step();
    EXPECT_EQ(pin("after"), Json::array({1035}));
    call("undo");
    call("undo");
    step();
    EXPECT_EQ(pin("sum"), Json::array({36}));
}

TEST_F(Keeping, NoFrameOfStateIsLostOrRepeatedWhereverTheEngineDies) {
    play(
        R"("time": {"type": "time.clock"}, "line": {"type": "spread.linear", "inputs": {"start": 1, "end": 1, "count": 3000}},
            "sum": {"type": "math.add", "inputs": {"a": {"from": "last"}, "b": {"from": "line"}}},
            "last": {"type": "flow.delay", "inputs": {"x": {"from": "sum"}}})");
    for (int round = 1; round <= 5; ++round) {
        const std::int64_t from = status()["frame"];
        const int stepping = host->send("clock_step", {{"frames", 1'000'000'000}});
        await_status([&](const Json& now) { return now["frame"] > from + 100; });
        signal_engine(SIGKILL);
        EXPECT_THAT([&] { host->receive(stepping); }, testing::ThrowsMessage<std::exception>(HasSubstr("SIGKILL")));
        EXPECT_EQ(pin("sum")[2999], await_restarts(round)["frame"]);
    }
}

TEST_F(Keeping, ANodeThatCrashesOrHangsComesBackQuarantinedOnItsLastOutput) {
    play(faulty());
    step(3);
    int restarts = 0;
    for (const char* mode : {"crash", "hang"}) {
        const Json last_good = pin("fault");
        set("fault", "mode", mode);
        EXPECT_THAT(host->refusal("clock_step"), HasSubstr("engine"));
        step(2);
        const Json now = await_restarts(++restarts);
        EXPECT_EQ(now["quarantined"], Json::array({"fault"}));
        EXPECT_THAT(now["errors"][0]["message"], HasSubstr(mode == std::string_view("hang") ? "hung" : "SIGSEGV"));
        EXPECT_EQ(pin("after")[0], last_good[0].get<int>() + now["frame"].get<int>());

        set("fault", "mode", "none");
        const Json frame = step()["frame"];
        EXPECT_EQ(pin("fault")[0], frame);
        EXPECT_TRUE(status()["errors"].empty());
    }
}

TEST_F(Keeping, ANodeThatIsMendedWhileItHangsIsNotQuarantined) {
    play(faulty(), {});
    await_status([](const Json& now) { return now["frame"] > 0; });
    set("fault", "mode", "hang");
    std::this_thread::sleep_for(300ms);
    call("undo"); // On a slow machine this may come before the hang or after the restart, and all end alike.
    const Json frame = status()["frame"];
    EXPECT_TRUE(
        await_status([&](const Json& now) { return now["frame"] > frame.get<int>() + 5; })["quarantined"].empty());
}

TEST_F(Keeping, FeedbackThatAStepHasAcknowledgedSurvivesAKillAtOnce) {
    play(stateful);
    const int engine = status()["engine_pid"];
    step(30);
    kill(engine, SIGKILL);
    await_restarts(1);
    step();
    EXPECT_EQ(color(), pixel(render(folder, show_of(stateful), 31)[30], 8, 4));
}

TEST_F(Keeping, AShowThatCrashesFromTheStartPlaysAndAReleasedNodeIsCaughtAgain) {
    play(R"("fault": {"type": "debug.fault", "inputs": {"mode": "crash"}})", {});
    await_status([](const Json& now) { return now["frame"] > 3; });
    EXPECT_THAT(host->refusal("node_release", {{"node", "other"}}), HasSubstr("not quarantined"));
    EXPECT_EQ(call("node_release")["released"], Json::array({"fault"}));
    EXPECT_EQ(await_restarts(2)["quarantined"], Json::array({"fault"}));
}

TEST_F(Keeping, AThrowingOrSlowNodeCostsNoRestart) {
    play(faulty());
    step(3);
    set("fault", "mode", "throw");
    step(2);
    EXPECT_EQ(pin("after"), Json::array({3 + 5}));
    EXPECT_EQ(status()["errors"][0]["node"], "fault");
    set("fault", "ms", 120);
    set("fault", "mode", "slow");
    step(10);
    EXPECT_EQ(status()["restarts"], 0);
    EXPECT_TRUE(status()["errors"].empty());
}

TEST_F(Keeping, EnginesThatKeepDyingEndOnTheSafeImageUntilOneLives) {
    play(faulty());
    status();
    await_status([](const Json& now) {
        if (now["safe_image"] == false && now["engine_pid"] != 0) {
            kill(now["engine_pid"], SIGKILL);
        }
        return now["safe_image"] == true;
    });
    EXPECT_EQ(call("clock_pause")["paused"], true);
    await_status([](const Json& now) { return now["safe_image"] == false; });
    EXPECT_EQ(step()["frame"], 1);
}

TEST_F(Keeping, TheEngineNeverOutlivesTheKeeper) {
    play(faulty());
    const int engine = status()["engine_pid"];
    const Descriptor ended(static_cast<int>(syscall(SYS_pidfd_open, engine, 0)));
    kill(engine, SIGSTOP);
    kill(host->process_id(), SIGKILL);
    EXPECT_TRUE(wait_for(ended.get(), POLLIN, Clock::now() + 30s));
}

/// How long the signs have to stay the same to count as a hang.
Clock::duration patience(const keeper::Watchdog::Signs& signs) {
    keeper::Watchdog watchdog;
    Clock::time_point now(1h);
    while (!watchdog.check(signs, now) && now < Clock::time_point(2h)) {
        now += keeper::Watchdog::interval;
    }
    return now - Clock::time_point(1h);
}

TEST(Watchdog, AHangTakesUnderASecondAndASlowGpuIsNotOne) {
    EXPECT_LT(patience({.owing = true}), 1s - keeper::Watchdog::interval);
    EXPECT_LT(patience({.in_node = true, .patient = true, .on_cpu = true}), 1s - keeper::Watchdog::interval);
    EXPECT_LT(patience({.stopped = true, .patient = true}), 1s - keeper::Watchdog::interval);
    EXPECT_GT(patience({.owing = true, .patient = true}), 1min);
    EXPECT_EQ(patience({}), 1h);

    keeper::Watchdog slept;
    EXPECT_FALSE(slept.check({.in_node = true}, Clock::time_point(1h)));
    EXPECT_FALSE(slept.check({.in_node = true}, Clock::time_point(2h)));
}

TEST(BackOff, WaitsGrowToABoundAndAHealthyEngineResetsThem) {
    keeper::BackOff back_off;
    EXPECT_EQ(back_off.after_failure(1h, false), 0s);
    Clock::duration last{};
    for (int failure = 0; failure < 1000; ++failure) {
        const Clock::duration wait = back_off.after_failure({}, false);
        EXPECT_GE(wait, std::max<Clock::duration>(std::exchange(last, wait), 10ms));
    }
    EXPECT_TRUE(back_off.given_up());
    EXPECT_EQ(last, 5s);
    EXPECT_EQ(back_off.after_failure(1h, false), 0s);
    EXPECT_FALSE(back_off.given_up());
    for (int failure = 0; failure < 1000; ++failure) {
        EXPECT_EQ(back_off.after_failure(100ms, false), 0s);
    }
}

} // namespace
} // namespace ghost::test

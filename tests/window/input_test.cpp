#include "sender.hpp"
#include "stage.hpp"

namespace ghost::test {
namespace {

using WindowInput = Stage;

TEST_F(WindowInput, KeysAndTheMouseReachTheirNodesAndOutlastTheEngine) {
    play(Json::parse(R"({"ghostlight": 1, "size": [200, 100], "nodes": {"mouse": {"type": "input.mouse"},
        "keys": {"type": "input.key", "inputs": {"key": ["a", "left", "shift"]}}}})"),
         {"--paused"});
    const auto pin = [&](const char* name) { return host->call("pin_get", {{"pin", name}})["value"].dump(); };
    const auto await = [&](const char* name, std::string_view value) {
        eventually(name, [&] { return host->call("clock_step"), pin(name) == value; });
    };
    Sender sender(display, window);
    constexpr std::uint8_t a = 38;
    constexpr std::uint8_t left = 113;
    sender.press(left);
    await("keys.pressed", "[false,true,false]");
    sender.hold(a, true);
    await("keys.down", "[true,false,false]");

    display.resize(window, {400, 100}); // The picture now has 100 pixels of black on either side.
    eventually("the pointer", [&, turn = 0] mutable {
        sender.point(150, static_cast<std::int16_t>(25 + (++turn % 2)));
        return host->call("clock_step"), pin("mouse.position") == "[[-0.5,0.25]]";
    });
    sender.hold_button(4, true);
    sender.hold_button(4, false);
    await("mouse.wheel", "[1]");
    sender.hold_button(1, true);
    await("mouse.left", "[true]");

    kill(status()["engine_pid"], SIGKILL);
    eventually("another engine", [&] { return status()["restarts"] == 1; });
    host->call("clock_step");
    EXPECT_EQ(pin("keys.down") + pin("keys.toggle"), "[true,false,false][true,true,false]");
    EXPECT_EQ(pin("mouse.x") + pin("mouse.left") + pin("mouse.pressed"), "[0.25][true][false]");
    sender.hold(a, false);
    await("keys.down", "[false,false,false]");
}

} // namespace
} // namespace ghost::test

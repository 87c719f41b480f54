#include "clocked.hpp"
#include "support/display.hpp"

#include <xcb/xcb.h>

namespace ghost::test {
namespace {

TEST_F(Clocked, ControlTInTheWindowTaps) {
    constexpr std::uint8_t control = 37;
    constexpr std::uint8_t letter_t = 28;
    Display display;
    folder.write("show.json", clocked_show("{}"));
    host = std::make_unique<McpClient>(folder, std::vector<std::string>{"show.json"},
                                       std::vector{"DISPLAY=" + display.name()});
    EXPECT_EQ(clock()["source"], "system");
    const std::uint32_t window = display.windows().at(0);
    const std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> server(
        xcb_connect(display.name().c_str(), nullptr), xcb_disconnect);
    const auto send = [&](std::uint8_t type, std::uint8_t key, std::uint16_t state) {
        const xcb_key_press_event_t event{.response_type = type, .detail = key, .event = window, .state = state};
        xcb_send_event(server.get(), 0, window, 0, reinterpret_cast<const char*>(&event));
        xcb_flush(server.get());
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    };
    send(XCB_KEY_PRESS, control, 0);
    await_clock([&](const Json& now) {
        send(XCB_KEY_PRESS, letter_t, XCB_MOD_MASK_CONTROL);
        send(XCB_KEY_RELEASE, letter_t, XCB_MOD_MASK_CONTROL);
        return now["source"] == "tap";
    });
    host.reset();
}

} // namespace
} // namespace ghost::test

#pragma once

#include "support/display.hpp"

#include <gtest/gtest.h>
#include <xcb/xcb.h>
#include <xcb/xtest.h>

namespace ghost::test {

/// Sends a window what a window manager, a keyboard or a mouse would.
class Sender {
public:
    Sender(const Display& display, std::uint32_t window)
        : connection_(xcb_connect(display.name().c_str(), nullptr), xcb_disconnect), window_(window) {}

    void close() {
        send(xcb_client_message_event_t{.response_type = XCB_CLIENT_MESSAGE,
                                        .format = 32,
                                        .window = window_,
                                        .type = atom("WM_PROTOCOLS"),
                                        .data = {.data32 = {atom("WM_DELETE_WINDOW")}}});
    }

    void press(std::uint8_t keycode) {
        hold(keycode, true);
        hold(keycode, false);
    }

    void hold(std::uint8_t keycode, bool down) {
        send(xcb_key_press_event_t{.response_type = static_cast<std::uint8_t>(down ? XCB_KEY_PRESS : XCB_KEY_RELEASE),
                                   .detail = keycode,
                                   .event = window_});
    }

    // SDL takes the mouse through XInput, which has no sent events, so these two work the server's own.

    void point(std::int16_t x, std::int16_t y) {
        confirm(xcb_warp_pointer_checked(connection_.get(), XCB_NONE, window_, 0, 0, 0, 0, x, y));
    }

    void hold_button(std::uint8_t button, bool down) {
        confirm(xcb_test_fake_input_checked(connection_.get(), down ? XCB_BUTTON_PRESS : XCB_BUTTON_RELEASE, button,
                                            XCB_CURRENT_TIME, XCB_NONE, 0, 0, 0));
    }

private:
    template <typename Event>
    void send(const Event& event) {
        confirm(xcb_send_event_checked(connection_.get(), 0, window_, 0, reinterpret_cast<const char*>(&event)));
    }

    void confirm(xcb_void_cookie_t request) { EXPECT_EQ(xcb_request_check(connection_.get(), request), nullptr); }

    xcb_atom_t atom(std::string_view name) {
        const auto cookie = xcb_intern_atom(connection_.get(), 0, static_cast<std::uint16_t>(name.size()), name.data());
        return std::unique_ptr<xcb_intern_atom_reply_t, void (*)(void*)>(
                   xcb_intern_atom_reply(connection_.get(), cookie, nullptr), std::free)
            ->atom;
    }

    std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> connection_;
    std::uint32_t window_;
};

} // namespace ghost::test

#pragma once

#include "support/display.hpp"

#include <gtest/gtest.h>
#include <xcb/xcb.h>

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

    /// `type` is XCB_MOTION_NOTIFY, XCB_BUTTON_PRESS or XCB_BUTTON_RELEASE.
    void point(std::uint8_t type, std::int16_t x, std::int16_t y, std::uint8_t button = 0) {
        send(xcb_button_press_event_t{
            .response_type = type, .detail = button, .event = window_, .event_x = x, .event_y = y, .same_screen = 1});
    }

private:
    template <typename Event>
    void send(const Event& event) {
        xcb_connection_t* connection = connection_.get();
        EXPECT_EQ(xcb_request_check(connection, xcb_send_event_checked(connection, 0, window_, 0,
                                                                       reinterpret_cast<const char*>(&event))),
                  nullptr);
    }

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

#pragma once

#include "output/displays.hpp"

#include <cstdlib>
#include <memory>

struct xcb_connection_t;
struct xcb_screen_t; // NOLINT(readability-identifier-naming): XCB's name

namespace ghost::keeper {

/// Owns a reply or an event of XCB's.
template <typename T>
auto own_reply(T* reply) {
    return std::unique_ptr<T, void (*)(void*)>(reply, std::free);
}

/// A connection to the X server that DISPLAY names, for what SDL cannot do. Any thread may use it.
class XDisplay {
public:
    /// Throws Error if there is no such server.
    XDisplay();

    xcb_connection_t* connection() const { return connection_.get(); }
    const xcb_screen_t& screen() const { return *screen_; }
    std::uint32_t atom(std::string_view name) const;

    /// As RandR has them now. It does not make the server probe, which would stall the pictures.
    std::vector<output::Display> displays() const;
    /// From now on, events come when those change.
    void follow_displays() const;
    bool is_about_displays(std::uint8_t event_type) const;

    /// A black window inside another, of any size, not yet mapped. While it is mapped the server itself paints it, and
    /// nothing that is drawn or presented beneath shows.
    std::uint32_t make_curtain(std::uint32_t window) const;
    void set_mapped(std::uint32_t window, bool mapped) const;
    /// `colors` are 0xRRGGBB. Each covers a square of `zoom` pixels.
    void put(std::uint32_t window, Size size, std::uint32_t zoom, std::span<const std::uint32_t> colors) const;

private:
    std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> connection_;
    const xcb_screen_t* screen_ = nullptr;
    std::uint32_t edid_ = 0;
    std::uint8_t first_event_ = 0; ///< RandR's, or 0 if the server has nothing as new as version 1.5.
};

} // namespace ghost::keeper

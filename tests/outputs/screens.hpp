#pragma once

#include "hall.hpp"
#include "support/display.hpp"

namespace ghost::test {

/// A hall whose displays are RandR monitors on an X server of the test's own.
class Screens : public Hall {
protected:
    Screens();

    /// With an `edid`, it is on the server's one connector, which then sends that.
    void plug(std::string_view name, int x, int y, Size size, std::span<const std::uint8_t> edid = {});
    void unplug(std::string_view name);
    std::vector<std::string> on_display() const { return {"DISPLAY=" + display.name()}; }

    Json output(std::string_view name);
    /// Once it is shown.
    std::uint32_t window_of(std::string_view name);
    /// What is on the screen there.
    std::uint32_t color_at(int x, int y);
    void await_color(int x, int y, std::uint32_t color);
    /// Until it has changed twice.
    void await_motion(int x, int y);

    Display display{{1280, 400}};
    std::shared_ptr<xcb_connection_t> x11;
    std::uint32_t root = 0;

private:
    std::uint32_t connector() const;
    std::uint32_t atom(std::string_view name);
};

} // namespace ghost::test

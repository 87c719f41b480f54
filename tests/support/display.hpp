#pragma once

#include "base/process.hpp"
#include "base/size.hpp"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

struct xcb_connection_t;

namespace ghost::test {

struct WindowPixels {
    Size size;                         ///< Empty if the window is gone, unmapped or partly off the screen.
    std::vector<std::uint32_t> colors; ///< 0xRRGGBB, top row first.

    std::uint32_t at(std::uint32_t x, std::uint32_t y) const { return colors.at((y * size.width) + x); }
};

/// An Xvfb server of the test's own, with no window manager. Each change has been made when its call returns.
class Display {
public:
    /// OpenGL makes it slower to start.
    explicit Display(Size screen = {1280, 720}, bool opengl = false);
    ~Display();
    Display(const Display&) = delete;
    Display& operator=(const Display&) = delete;

    /// The value for DISPLAY, such as ":1".
    const std::string& name() const { return name_; }

    /// Mapped, at the top left, and grey until it is drawn into.
    std::uint32_t create_window(Size size);
    void resize(std::uint32_t window, Size size);
    void set_mapped(std::uint32_t window, bool mapped);
    void destroy(std::uint32_t window);

    /// The mapped top-level windows of all clients, the topmost last.
    std::vector<std::uint32_t> windows();
    WindowPixels pixels(std::uint32_t window);

private:
    std::uint32_t root() const;

    std::unique_ptr<Process> server_;
    std::string name_;
    xcb_connection_t* connection_ = nullptr;
};

} // namespace ghost::test

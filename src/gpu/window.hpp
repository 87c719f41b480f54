#pragma once

#include "gpu/resources.hpp"

#include <cstdint>
#include <memory>

namespace ghost::gpu {

class Gpu;
class Swapchain;

/// Presents into an X11 window on $DISPLAY, which another process may own. It must not outlive its Gpu, and carries
/// on by itself after a rebuild.
class Window {
public:
    enum class Outcome : std::uint8_t {
        shown,   ///< The image goes out with the next Gpu::submit.
        skipped, ///< The window has no room for a picture now, as when it is minimised or memory is short.
        gone,    ///< The window or its display no longer exists.
    };

    /// Throws Error if there is no such display or window, or if the device cannot present to it.
    Window(Gpu& gpu, std::uint32_t x11_window);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    /// Shows a Format::rgba8 image of display-encoded values, scaled to fit between black bars. At most once a frame.
    /// It never tears, and need not wait for the display: the caller keeps the pace.
    Outcome present(Image image);
    /// Makes room for the next `present`, and never waits for the window. Its size is then that of the picture to draw.
    Outcome make_room();
    Size size() const;
    /// After Gpu::submit: whether an image that was to be shown did not reach the window after all.
    bool missed() const;

private:
    Gpu& gpu_;
    std::shared_ptr<Swapchain> swapchain_;
};

} // namespace ghost::gpu

#pragma once

#include "base/size.hpp"
#include "gpu/vulkan/adapter.hpp"

struct xcb_connection_t;

namespace ghost::gpu {

/// A connection of our own to the display, through which we follow someone else's window.
class X11Window {
public:
    /// Throws Error if there is no such display or window.
    explicit X11Window(std::uint32_t id);

    /// Takes in what has happened to the window. It never waits for the server.
    void poll();
    VkSurfaceKHR create_surface(VkInstance instance) const;

    Size size;
    bool mapped = false;
    bool gone = false;

private:
    std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> connection_;
    std::uint32_t id_;
};

} // namespace ghost::gpu

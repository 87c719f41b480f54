#include "gpu/vulkan/x11.hpp"

#include "base/error.hpp"

#include <xcb/xcb.h>
// The next header needs the one above.
#include <vulkan/vulkan_xcb.h>

#include <cstdlib>

namespace ghost::gpu {
namespace {

template <typename T>
auto own(T* reply) {
    return std::unique_ptr<T, void (*)(void*)>(reply, std::free);
}

} // namespace

X11Window::X11Window(std::uint32_t id) : connection_(xcb_connect(nullptr, nullptr), xcb_disconnect), id_(id) {
    xcb_connection_t* connection = connection_.get();
    if (xcb_connection_has_error(connection) != 0) {
        fail("cannot connect to the X11 display that DISPLAY names");
    }
    // Listening starts before asking, so that no change falls between the two.
    const std::uint32_t events = XCB_EVENT_MASK_STRUCTURE_NOTIFY;
    xcb_change_window_attributes(connection, id, XCB_CW_EVENT_MASK, &events);
    const auto geometry = own(xcb_get_geometry_reply(connection, xcb_get_geometry(connection, id), nullptr));
    const auto attributes =
        own(xcb_get_window_attributes_reply(connection, xcb_get_window_attributes(connection, id), nullptr));
    if (!geometry || !attributes) {
        fail("the X11 window {:#x} does not exist", id);
    }
    size = {geometry->width, geometry->height};
    mapped = attributes->map_state != XCB_MAP_STATE_UNMAPPED;
}

void X11Window::poll() {
    while (const auto event = own(xcb_poll_for_event(connection_.get()))) {
        constexpr int sent_by_client = 0x80;
        switch (event->response_type & ~sent_by_client) {
        case XCB_CONFIGURE_NOTIFY: {
            const auto* change = reinterpret_cast<const xcb_configure_notify_event_t*>(event.get());
            size = {change->width, change->height};
            break;
        }
        case XCB_MAP_NOTIFY:
            mapped = true;
            break;
        case XCB_UNMAP_NOTIFY:
            mapped = false;
            break;
        case XCB_DESTROY_NOTIFY:
            gone = true;
            break;
        default:
            break;
        }
    }
    gone |= xcb_connection_has_error(connection_.get()) != 0;
}

VkSurfaceKHR X11Window::create_surface(VkInstance instance) const {
    const VkXcbSurfaceCreateInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR, .connection = connection_.get(), .window = id_};
    VkSurfaceKHR surface = nullptr;
    check(vkCreateXcbSurfaceKHR(instance, &info, nullptr, &surface), "attach to the window");
    return surface;
}

} // namespace ghost::gpu

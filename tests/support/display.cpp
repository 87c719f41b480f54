#include "support/display.hpp"

#include "base/error.hpp"

#include <poll.h>
#include <xcb/xcb.h>

#include <array>
#include <cstdlib>
#include <span>

namespace ghost::test {
namespace {

template <typename T>
auto own(T* reply) {
    return std::unique_ptr<T, void (*)(void*)>(reply, std::free);
}

void confirm(xcb_connection_t* connection, xcb_void_cookie_t request) {
    if (const auto error = own(xcb_request_check(connection, request))) {
        fail("the X server refused request {} with error {}", error->major_code, error->error_code);
    }
}

} // namespace

Display::Display(Size screen, bool opengl) {
    // The server picks a free number, and writes it and a line end once it is ready.
    Pipe number = make_pipe();
    const std::string shape = std::to_string(screen.width) + "x" + std::to_string(screen.height) + "x24";
    server_ = std::make_unique<Process>(
        Launch{.arguments = {"Xvfb", "-displayfd", std::to_string(first_passed_descriptor), "-nolisten", "tcp",
                             "-noreset", opengl ? "+extension" : "-extension", "GLX", "-screen", "0", shape},
               .errors = -1,
               .descriptors = {number.write.get()}});
    number.write = Descriptor();
    const Clock::time_point deadline = Clock::now() + std::chrono::seconds(60);
    for (char next = ':'; next != '\n';) {
        name_ += next;
        if (!wait_for(number.read.get(), POLLIN, deadline) || read(number.read.get(), &next, 1) != 1) {
            fail("Xvfb did not start");
        }
    }
    connection_ = xcb_connect(name_.c_str(), nullptr);
    if (xcb_connection_has_error(connection_) != 0) {
        xcb_disconnect(connection_);
        fail("cannot connect to Xvfb on {}", name_);
    }
}

Display::~Display() {
    xcb_disconnect(connection_);
    server_->kill(SIGTERM); // So that it removes its socket.
    server_->wait(Clock::now() + std::chrono::seconds(5));
}

std::uint32_t Display::root() const { return xcb_setup_roots_iterator(xcb_get_setup(connection_)).data->root; }

std::uint32_t Display::create_window(Size size) {
    const std::uint32_t window = xcb_generate_id(connection_);
    const std::uint32_t grey = 0x808080;
    confirm(connection_, xcb_create_window_checked(
                             connection_, XCB_COPY_FROM_PARENT, window, root(), 0, 0,
                             static_cast<std::uint16_t>(size.width), static_cast<std::uint16_t>(size.height), 0,
                             XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT, XCB_CW_BACK_PIXEL, &grey));
    set_mapped(window, true);
    return window;
}

void Display::resize(std::uint32_t window, Size size) {
    const std::array values{size.width, size.height};
    confirm(connection_, xcb_configure_window_checked(
                             connection_, window, XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT, values.data()));
}

void Display::set_mapped(std::uint32_t window, bool mapped) {
    confirm(connection_, (mapped ? xcb_map_window_checked : xcb_unmap_window_checked)(connection_, window));
}

void Display::destroy(std::uint32_t window) { confirm(connection_, xcb_destroy_window_checked(connection_, window)); }

std::vector<std::uint32_t> Display::windows() {
    const auto tree = own(xcb_query_tree_reply(connection_, xcb_query_tree(connection_, root()), nullptr));
    if (!tree) {
        fail("Xvfb has ended");
    }
    std::vector<std::uint32_t> mapped;
    for (const xcb_window_t window : std::span(xcb_query_tree_children(tree.get()), tree->children_len)) {
        const auto state =
            own(xcb_get_window_attributes_reply(connection_, xcb_get_window_attributes(connection_, window), nullptr));
        if (state && state->map_state == XCB_MAP_STATE_VIEWABLE) {
            mapped.push_back(window);
        }
    }
    return mapped;
}

WindowPixels Display::pixels(std::uint32_t window) {
    const auto shape = own(xcb_get_geometry_reply(connection_, xcb_get_geometry(connection_, window), nullptr));
    if (!shape) {
        return {};
    }
    const auto request =
        xcb_get_image(connection_, XCB_IMAGE_FORMAT_Z_PIXMAP, window, 0, 0, shape->width, shape->height, UINT32_MAX);
    const auto image = own(xcb_get_image_reply(connection_, request, nullptr));
    if (!image) {
        return {};
    }
    WindowPixels picture{.size = {shape->width, shape->height}};
    const auto* words = reinterpret_cast<const std::uint32_t*>(xcb_get_image_data(image.get()));
    picture.colors.assign(words, words + picture.size.area());
    for (std::uint32_t& color : picture.colors) {
        color &= 0xffffff;
    }
    return picture;
}

} // namespace ghost::test

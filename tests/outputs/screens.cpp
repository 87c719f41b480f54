#include "screens.hpp"

#include "base/error.hpp"
#include "keeper/x_display.hpp"
#include "support/eventually.hpp"

#include <xcb/randr.h>

namespace ghost::test {

using keeper::own_reply;

Screens::Screens()
    : x11(xcb_connect(display.name().c_str(), nullptr), xcb_disconnect),
      root(xcb_setup_roots_iterator(xcb_get_setup(x11.get())).data->root) {
    own_reply(xcb_randr_query_version_reply(x11.get(), xcb_randr_query_version(x11.get(), 1, 5), nullptr));
}

std::uint32_t Screens::atom(std::string_view name) {
    const auto request = xcb_intern_atom(x11.get(), 0, static_cast<std::uint16_t>(name.size()), name.data());
    return own_reply(xcb_intern_atom_reply(x11.get(), request, nullptr))->atom;
}

std::uint32_t Screens::connector() const {
    const auto resources = own_reply(xcb_randr_get_screen_resources_current_reply(
        x11.get(), xcb_randr_get_screen_resources_current(x11.get(), root), nullptr));
    return *xcb_randr_get_screen_resources_current_outputs(resources.get());
}

void Screens::plug(std::string_view name, int x, int y, Size size, std::span<const std::uint8_t> edid) {
    struct {
        xcb_randr_monitor_info_t info;
        xcb_randr_output_t output;
    } monitor{{.name = atom(name),
               .nOutput = static_cast<std::uint16_t>(edid.empty() ? 0 : 1),
               .x = static_cast<std::int16_t>(x),
               .y = static_cast<std::int16_t>(y),
               .width = static_cast<std::uint16_t>(size.width),
               .height = static_cast<std::uint16_t>(size.height)},
              connector()};
    if (!edid.empty()) {
        xcb_randr_change_output_property(x11.get(), monitor.output, atom("EDID"), XCB_ATOM_INTEGER, 8,
                                         XCB_PROP_MODE_REPLACE, static_cast<std::uint32_t>(edid.size()), edid.data());
    }
    EXPECT_EQ(xcb_request_check(x11.get(), xcb_randr_set_monitor_checked(x11.get(), root, &monitor.info)), nullptr);
}

void Screens::unplug(std::string_view name) {
    xcb_randr_delete_output_property(x11.get(), connector(), atom("EDID"));
    EXPECT_EQ(xcb_request_check(x11.get(), xcb_randr_delete_monitor_checked(x11.get(), root, atom(name))), nullptr);
}

Json Screens::output(std::string_view name) {
    const Json all = host->call("output_status");
    for (const Json& each : all["outputs"]) {
        if (each["name"] == name) {
            return each;
        }
    }
    fail("there is no output {}", name);
}

std::uint32_t Screens::window_of(std::string_view name) {
    await("a window", [&] { return output(name)["state"] == "shown"; });
    return output(name)["window"];
}

std::uint32_t Screens::color_at(int x, int y) {
    const auto request = xcb_get_image(x11.get(), XCB_IMAGE_FORMAT_Z_PIXMAP, root, static_cast<std::int16_t>(x),
                                       static_cast<std::int16_t>(y), 1, 1, UINT32_MAX);
    const auto image = own_reply(xcb_get_image_reply(x11.get(), request, nullptr));
    return *reinterpret_cast<const std::uint32_t*>(xcb_get_image_data(image.get())) & 0xffffff;
}

void Screens::await_color(int x, int y, std::uint32_t color) {
    if (!eventually([&] { return color_at(x, y) == color; })) {
        fail("({}, {}) is {:06x}, and not {:06x}\n{}", x, y, color_at(x, y), color, host->log());
    }
}

void Screens::await_motion(int x, int y) {
    for (int change = 0; change < 2; ++change) {
        await("the picture to move", [&, before = color_at(x, y)] { return color_at(x, y) != before; });
    }
}

} // namespace ghost::test

#include "keeper/x_display.hpp"

#include "base/error.hpp"

#include <xcb/randr.h>
#include <xcb/xcb.h>

#include <algorithm>
#include <map>

namespace ghost::keeper {

XDisplay::XDisplay() : connection_(nullptr, xcb_disconnect) {
    int number = 0;
    connection_.reset(xcb_connect(nullptr, &number));
    if (xcb_connection_has_error(connection()) != 0) {
        fail("cannot connect to the X11 display that DISPLAY names");
    }
    auto screens = xcb_setup_roots_iterator(xcb_get_setup(connection()));
    for (; number > 0; --number) {
        xcb_screen_next(&screens);
    }
    screen_ = screens.data;
    edid_ = atom("EDID");
    if (const auto* randr = xcb_get_extension_data(connection(), &xcb_randr_id);
        randr != nullptr && randr->present != 0) {
        const auto version = own_reply(
            xcb_randr_query_version_reply(connection(), xcb_randr_query_version(connection(), 1, 5), nullptr));
        first_event_ = version && version->minor_version >= 5 ? randr->first_event : 0;
    }
}

std::uint32_t XDisplay::atom(std::string_view name) const {
    const auto request = xcb_intern_atom(connection(), 0, static_cast<std::uint16_t>(name.size()), name.data());
    const auto reply = own_reply(xcb_intern_atom_reply(connection(), request, nullptr));
    return reply ? reply->atom : 0;
}

std::vector<output::Display> XDisplay::displays() const {
    xcb_connection_t* x = connection();
    if (first_event_ == 0) {
        return {{.connector = "screen", .size = {screen_->width_in_pixels, screen_->height_in_pixels}}};
    }
    const auto resources = own_reply(xcb_randr_get_screen_resources_current_reply(
        x, xcb_randr_get_screen_resources_current(x, screen_->root), nullptr));
    const auto monitors =
        own_reply(xcb_randr_get_monitors_reply(x, xcb_randr_get_monitors(x, screen_->root, 1), nullptr));
    if (!resources || !monitors) {
        return {};
    }
    std::map<xcb_randr_output_t, output::Display> plugged;
    for (const xcb_randr_output_t id :
         std::span(xcb_randr_get_screen_resources_current_outputs(resources.get()), resources->num_outputs)) {
        const auto info =
            own_reply(xcb_randr_get_output_info_reply(x, xcb_randr_get_output_info(x, id, XCB_CURRENT_TIME), nullptr));
        if (!info || info->connection == XCB_RANDR_CONNECTION_DISCONNECTED) {
            continue;
        }
        output::Display& display = plugged[id];
        display.connector.assign(reinterpret_cast<const char*>(xcb_randr_get_output_info_name(info.get())),
                                 info->name_len);
        if (const auto edid = own_reply(xcb_randr_get_output_property_reply(
                x, xcb_randr_get_output_property(x, id, edid_, XCB_ATOM_ANY, 0, 32, 0, 0), nullptr))) {
            display.read_edid({xcb_randr_get_output_property_data(edid.get()),
                               static_cast<std::size_t>(xcb_randr_get_output_property_data_length(edid.get()))});
        }
    }
    // A monitor is a part of the screen. It is named after its connector, unless someone has defined it.
    std::vector<output::Display> found;
    std::map<xcb_randr_output_t, output::Display> unused = plugged;
    for (auto each = xcb_randr_get_monitors_monitors_iterator(monitors.get()); each.rem > 0;
         xcb_randr_monitor_info_next(&each)) {
        const std::span ids(xcb_randr_monitor_info_outputs(each.data), each.data->nOutput);
        const auto first = std::ranges::find_if(ids, [&](xcb_randr_output_t id) { return plugged.contains(id); });
        const auto name = own_reply(xcb_get_atom_name_reply(x, xcb_get_atom_name(x, each.data->name), nullptr));
        if (name && (ids.empty() || first != ids.end())) {
            output::Display& display = found.emplace_back(ids.empty() ? output::Display() : plugged[*first]);
            display.connector.assign(xcb_get_atom_name_name(name.get()), name->name_len);
            display.position = {each.data->x, each.data->y};
            display.size = {each.data->width, each.data->height};
        }
        std::ranges::for_each(ids, [&](xcb_randr_output_t id) { unused.erase(id); });
    }
    for (const auto& [id, display] : unused) {
        found.push_back(display);
    }
    return found;
}

void XDisplay::follow_displays() const {
    const std::uint32_t events = XCB_EVENT_MASK_STRUCTURE_NOTIFY; // A monitor that is defined tells only the root.
    xcb_change_window_attributes(connection(), screen_->root, XCB_CW_EVENT_MASK, &events);
    if (first_event_ != 0) {
        xcb_randr_select_input(connection(), screen_->root,
                               XCB_RANDR_NOTIFY_MASK_SCREEN_CHANGE | XCB_RANDR_NOTIFY_MASK_CRTC_CHANGE |
                                   XCB_RANDR_NOTIFY_MASK_OUTPUT_CHANGE | XCB_RANDR_NOTIFY_MASK_OUTPUT_PROPERTY);
    }
}

bool XDisplay::is_about_displays(std::uint8_t event_type) const {
    return first_event_ != 0 && (event_type == first_event_ + XCB_RANDR_SCREEN_CHANGE_NOTIFY ||
                                 event_type == first_event_ + XCB_RANDR_NOTIFY);
}

std::uint32_t XDisplay::make_curtain(std::uint32_t window) const {
    const std::uint32_t curtain = xcb_generate_id(connection());
    const std::uint32_t black = 0xff000000; // Opaque too, if its parent has alpha.
    xcb_create_window(connection(), XCB_COPY_FROM_PARENT, curtain, window, 0, 0, 16384, 16384, 0,
                      XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT, XCB_CW_BACK_PIXEL, &black);
    return curtain;
}

void XDisplay::set_mapped(std::uint32_t window, bool mapped) const {
    (mapped ? xcb_map_window : xcb_unmap_window)(connection(), window);
}

void XDisplay::put(std::uint32_t window, Size size, std::uint32_t zoom, std::span<const std::uint32_t> colors) const {
    const std::uint8_t depth = screen_->root_depth;
    if (depth != 24 && depth != 30) {
        return;
    }
    const std::uint32_t context = xcb_generate_id(connection());
    xcb_create_gc(connection(), context, window, 0, nullptr);
    std::vector<std::uint32_t> row(std::size_t{size.width} * zoom);
    for (std::uint32_t y = 0; y < size.height * zoom; ++y) {
        for (std::size_t x = 0; x < row.size() && y % zoom == 0; ++x) {
            const std::uint32_t color = colors[(std::size_t{y / zoom} * size.width) + (x / zoom)];
            row[x] = depth == 24 ? color : (color & 0xff0000) << 6 | (color & 0xff00) << 4 | (color & 0xff) << 2;
        }
        xcb_put_image(connection(), XCB_IMAGE_FORMAT_Z_PIXMAP, window, context, static_cast<std::uint16_t>(row.size()),
                      1, 0, static_cast<std::int16_t>(y), 0, depth, static_cast<std::uint32_t>(row.size() * 4),
                      reinterpret_cast<const std::uint8_t*>(row.data()));
    }
    xcb_free_gc(connection(), context);
    xcb_flush(connection());
}

} // namespace ghost::keeper

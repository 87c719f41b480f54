#include "keeper/venue_window.hpp"

#include "engine/still.hpp"
#include "keeper/keeper.hpp"
#include "output/calibration.hpp"

#include <xcb/xcb.h>

namespace ghost::keeper {

VenueWindow::VenueWindow(const XDisplay& x, Keeper& keeper, Jobs& painter, const output::Output& settings, Size picture)
    : size(settings.own_size(picture)), x_(x), keeper_(keeper), painter_(painter), settings_(settings),
      id_(xcb_generate_id(x.connection())), paintings_(std::make_shared<std::atomic<std::uint64_t>>()),
      stand_in_(keeper, [this](const StandIn::View& view) { paint(view); }) {
    xcb_connection_t* connection = x.connection();
    const std::uint32_t blank = xcb_generate_id(connection);
    const std::uint32_t context = xcb_generate_id(connection);
    const std::uint32_t cursor = xcb_generate_id(connection);
    const xcb_point_t origin{};
    xcb_create_pixmap(connection, 1, blank, x.screen().root, 1, 1);
    xcb_create_gc(connection, context, blank, 0, nullptr);
    xcb_poly_point(connection, XCB_COORD_MODE_ORIGIN, blank, context, 1, &origin);
    xcb_create_cursor(connection, cursor, blank, blank, 0, 0, 0, 0, 0, 0, 0, 0);
    const std::array<std::uint32_t, 4> values{x.screen().black_pixel, settings.display ? 1U : 0U,
                                              XCB_EVENT_MASK_EXPOSURE | XCB_EVENT_MASK_STRUCTURE_NOTIFY |
                                                  XCB_EVENT_MASK_KEY_PRESS | XCB_EVENT_MASK_KEY_RELEASE |
                                                  XCB_EVENT_MASK_BUTTON_PRESS,
                                              cursor};
    xcb_create_window(connection, XCB_COPY_FROM_PARENT, id_, x.screen().root, 0, 0,
                      static_cast<std::uint16_t>(size.width), static_cast<std::uint16_t>(size.height), 0,
                      XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT,
                      XCB_CW_BACK_PIXEL | XCB_CW_OVERRIDE_REDIRECT | XCB_CW_EVENT_MASK | XCB_CW_CURSOR, values.data());
    xcb_free_cursor(connection, cursor);
    xcb_free_gc(connection, context);
    xcb_free_pixmap(connection, blank);
    set_properties();
    curtain_ = x.make_curtain(id_);
}

VenueWindow::~VenueWindow() {
    ++*paintings_;
    xcb_destroy_window(x_.connection(), id_);
}

void VenueWindow::set_properties() {
    const auto set = [this]<typename T>(std::uint32_t name, std::uint32_t type, std::span<const T> values) {
        xcb_change_property(x_.connection(), XCB_PROP_MODE_REPLACE, id_, name, type, sizeof(T) * 8,
                            static_cast<std::uint32_t>(values.size()), values.data());
    };
    using Text = std::span<const char>;
    using Words = std::span<const std::uint32_t>;
    const std::string title = settings_.name.substr(0, 200) + " - Ghostlight output";
    set(XCB_ATOM_WM_NAME, XCB_ATOM_STRING, Text(title));
    set(x_.atom("_NET_WM_NAME"), x_.atom("UTF8_STRING"), Text(title));
    set(XCB_ATOM_WM_CLASS, XCB_ATOM_STRING, Text("ghostlight-output\0ghostlight"));
    // Or closing it would cut our connection. The request is ignored: an output goes when its venue says so.
    set(x_.atom("WM_PROTOCOLS"), XCB_ATOM_ATOM, Words(std::array{x_.atom("WM_DELETE_WINDOW")}));
    set(x_.atom("_NET_WM_BYPASS_COMPOSITOR"), XCB_ATOM_CARDINAL, Words(std::array{settings_.display ? 1U : 0U}));
    const std::array<std::uint32_t, 18> hints{settings_.position ? 1U : 0U}; // ICCCM's "the user chose the position".
    set(XCB_ATOM_WM_NORMAL_HINTS, XCB_ATOM_WM_SIZE_HINTS, Words(hints));
}

void VenueWindow::move(glm::ivec2 position, Size to) {
    if (std::exchange(place_, std::pair(position, to)) != std::pair(position, to)) {
        const std::array<std::uint32_t, 5> values{static_cast<std::uint32_t>(position.x),
                                                  static_cast<std::uint32_t>(position.y), to.width, to.height,
                                                  XCB_STACK_MODE_ABOVE};
        xcb_configure_window(x_.connection(), id_,
                             XCB_CONFIG_WINDOW_X | XCB_CONFIG_WINDOW_Y | XCB_CONFIG_WINDOW_WIDTH |
                                 XCB_CONFIG_WINDOW_HEIGHT | XCB_CONFIG_WINDOW_STACK_MODE,
                             values.data());
        x_.set_mapped(id_, true);
    }
}

void VenueWindow::follow(const output::Output& settings, const output::Display* display, Size picture) {
    const bool resized = settings.size != settings_.size || !place_;
    if (std::exchange(settings_, settings) != settings) {
        stand_in_.outdate();
    }
    if (!settings.display) { // It does not follow its slice, which may be being dragged.
        move(settings.position.value_or(glm::ivec2(0)), resized ? settings.own_size(picture) : place_->second);
    } else if (display != nullptr && display->size.area() != 0) {
        move(display->position, display->size);
        const std::uint32_t if_covered = XCB_STACK_MODE_TOP_IF;
        xcb_configure_window(x_.connection(), id_, XCB_CONFIG_WINDOW_STACK_MODE, &if_covered);
    } else if (std::exchange(place_, std::nullopt)) {
        x_.set_mapped(id_, false);
    }
}

Clock::time_point VenueWindow::update(const Condition& condition) {
    if (std::exchange(curtained_, condition.blackout) != condition.blackout) {
        x_.set_mapped(curtain_, condition.blackout);
    }
    return mapped ? stand_in_.update(condition, false) : Clock::time_point::max();
}

void VenueWindow::paint(const StandIn::View& view) {
    std::shared_ptr<const output::Bitmap> picture = view.safe_image;
    glm::vec2 zoom(1);
    if (picture) {
        zoom = picture->zoom(view.canvas);
    } else if (engine::Still still = engine::Still::read(keeper_.still()); settings_.source.empty()) {
        picture = std::make_shared<output::Bitmap>(still.size, std::move(still.rgba8));
    }
    picture = picture ? picture : std::make_shared<output::Bitmap>();
    const std::uint32_t finest = view.safe_image ? 1920 : 640; // The small copy has no more detail.
    const std::uint32_t step = (std::max(size.width, size.height) + finest - 1) / finest;
    const Size coarse{(size.width + step - 1) / step, (size.height + step - 1) / step};
    painter_.add([&x = x_, &keeper = keeper_, id = id_, settings = settings_, paintings = paintings_,
                  number = ++*paintings_, asked = Clock::now(), level = view.level, picture, zoom, coarse, step] {
        const auto wanted = [&] { return *paintings == number && keeper.presented_at() < asked; };
        if (wanted()) {
            const auto colors = output::paint(output::Calibration(settings), coarse, *picture, zoom, level);
            if (wanted()) {
                x.put(id, coarse, step, colors);
                keeper.repaint(); // So that an engine's sharp picture has the last word.
            }
        }
    });
}

} // namespace ghost::keeper

#include "keeper/venue_windows.hpp"

#include "keeper/keeper.hpp"

#include <ranges>

namespace ghost::keeper {

using namespace std::chrono_literals;

/// While there are outputs: against a driver that tells of no change, and the shortest time of a screen saver.
constexpr Clock::duration look_interval = 900ms;

VenueWindows::VenueWindows(Keeper& keeper, std::uint32_t own_window)
    : keeper_(keeper), own_window_(own_window), curtain_(x_.make_curtain(own_window)) {
    x_.follow_displays();
}

VenueWindow* VenueWindows::find(std::uint32_t id) const {
    const auto found = std::ranges::find(windows_, id, [](const auto& entry) { return entry.second->id(); });
    return found == windows_.end() ? nullptr : found->second.get();
}

void VenueWindows::pass_on(const xcb_key_press_event_t& key) const {
    xcb_key_press_event_t passed = key;
    passed.event = own_window_;
    xcb_send_event(x_.connection(), 0, own_window_, 0, reinterpret_cast<const char*>(&passed));
}

void VenueWindows::take(const xcb_generic_event_t& event) {
    const auto as = [&]<typename Event>() -> const Event& { return reinterpret_cast<const Event&>(event); };
    const auto type = static_cast<std::uint8_t>(event.response_type & 0x7f);
    if (type == XCB_KEY_PRESS || type == XCB_KEY_RELEASE) {
        const auto& key = as.operator()<xcb_key_press_event_t>();
        const auto release = std::exchange(release_, type == XCB_KEY_RELEASE ? std::optional(key) : std::nullopt);
        if (release && type == XCB_KEY_PRESS && release->detail == key.detail && release->time == key.time) {
            return;
        }
        if (release) {
            pass_on(*release);
        }
        if (type == XCB_KEY_PRESS) {
            pass_on(key);
        }
    } else if (type == XCB_BUTTON_PRESS) { // No window manager gives the keys to a window that it does not place.
        xcb_set_input_focus(x_.connection(), XCB_INPUT_FOCUS_POINTER_ROOT,
                            as.operator()<xcb_button_press_event_t>().event, XCB_CURRENT_TIME);
    } else if (type == XCB_EXPOSE) {
        if (VenueWindow* window = find(as.operator()<xcb_expose_event_t>().window)) {
            window->damage();
        }
    } else if (type == XCB_MAP_NOTIFY || type == XCB_UNMAP_NOTIFY) {
        if (VenueWindow* window = find(as.operator()<xcb_map_notify_event_t>().window)) {
            window->mapped = type == XCB_MAP_NOTIFY;
        }
    } else if (type == XCB_CONFIGURE_NOTIFY) {
        const auto& change = as.operator()<xcb_configure_notify_event_t>();
        if (VenueWindow* window = find(change.window)) {
            window->size = {change.width, change.height};
        }
        next_look_ = change.window == x_.screen().root ? Clock::time_point() : next_look_;
    } else if (type == XCB_DESTROY_NOTIFY) { // If someone else did that, it is made again.
        const std::uint32_t id = as.operator()<xcb_destroy_notify_event_t>().window;
        if (std::erase_if(windows_, [id](const auto& entry) { return entry.second->id() == id; }) != 0) {
            next_look_ = {};
        }
    } else if (x_.is_about_displays(type)) {
        next_look_ = {};
    }
}

bool VenueWindows::take_events() {
    bool any = false;
    for (; const auto event = own_reply(xcb_poll_for_event(x_.connection())); any = true) {
        take(*event);
    }
    if (release_) {
        pass_on(*release_);
        release_.reset();
    }
    return any;
}

void VenueWindows::arrange(const Condition& condition) {
    const std::span outputs = venue_ ? std::span(venue_->outputs) : std::span<const output::Output>();
    const std::vector<const output::Display*> displays = output::assign(outputs, displays_);
    std::erase_if(windows_, [&](const auto& entry) {
        const auto output = std::ranges::find(outputs, entry.first, &output::Output::name);
        return output == outputs.end() || !output->enabled || !entry.second->suits(*output);
    });
    for (const auto& [output, display] : std::views::zip(outputs, displays)) {
        if (output.enabled) {
            std::unique_ptr<VenueWindow>& window = windows_[output.name];
            if (!window) {
                window = std::make_unique<VenueWindow>(x_, keeper_, painter_, output, condition.canvas);
            }
            window->follow(output, display, condition.canvas);
        }
    }
}

void VenueWindows::tell_keeper() {
    engine::Placement placement{displays_};
    const std::span outputs = venue_ ? std::span(venue_->outputs) : std::span<const output::Output>();
    for (const auto& [output, display] : std::views::zip(outputs, output::assign(outputs, displays_))) {
        if (const auto found = windows_.find(output.name); found != windows_.end()) {
            const VenueWindow& window = *found->second;
            const bool lost = output.display && (display == nullptr || display->size.area() == 0);
            placement.windows.emplace_back(output.name, window.id(),
                                           !lost ? (window.mapped ? "shown" : "hidden")
                                                 : (display == nullptr ? "unplugged" : "switched off"),
                                           display != nullptr ? display->connector : "", window.size);
        }
    }
    if (told_ != placement) {
        keeper_.place(*(told_ = std::move(placement)));
    }
}

Clock::time_point VenueWindows::update(const Condition& condition) {
    if (std::exchange(curtained_, condition.blackout) != condition.blackout) {
        x_.set_mapped(curtain_, condition.blackout);
    }
    Clock::time_point next;
    take_events();
    do {
        const bool looks = Clock::now() >= next_look_;
        if (looks) {
            displays_ = x_.displays();
        }
        if (std::exchange(venue_, condition.venue) != condition.venue || looks) {
            arrange(condition);
            next_look_ = windows_.empty() ? Clock::time_point::max()
                                          : (looks ? Clock::now() + look_interval
                                                   : std::min(next_look_, Clock::now() + look_interval));
            if (!windows_.empty()) {
                xcb_force_screen_saver(x_.connection(), XCB_SCREEN_SAVER_RESET);
            }
            // The server has then done it all, and said so.
            own_reply(xcb_get_input_focus_reply(x_.connection(), xcb_get_input_focus(x_.connection()), nullptr));
        }
        next = next_look_;
        for (const auto& window : windows_ | std::views::values) {
            next = std::min(next, window->update(condition));
        }
        xcb_flush(x_.connection());
    } while (take_events());
    xcb_flush(x_.connection());
    tell_keeper();
    return next;
}

} // namespace ghost::keeper

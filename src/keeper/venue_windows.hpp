#pragma once

#include "engine/outputs/desk.hpp"
#include "keeper/venue_window.hpp"

#include <xcb/xcb.h>

namespace ghost::keeper {

/// Keeps a window for each of a venue's outputs on its display, and draws the curtain of a blackout over those and over
/// the show's own. For the main thread.
class VenueWindows {
public:
    /// Keys that the outputs get are passed to `own_window`.
    VenueWindows(Keeper& keeper, std::uint32_t own_window);

    int descriptor() const { return xcb_get_file_descriptor(x_.connection()); }
    /// Takes the events that have come, and follows the show. Returns when to call it again.
    Clock::time_point update(const Condition& condition);

private:
    /// Returns whether there were any.
    bool take_events();
    void take(const xcb_generic_event_t& event);
    void pass_on(const xcb_key_press_event_t& key) const;
    VenueWindow* find(std::uint32_t id) const;
    void arrange(const Condition& condition);
    void tell_keeper();

    Keeper& keeper_;
    XDisplay x_;
    std::uint32_t own_window_;
    std::uint32_t curtain_;
    bool curtained_ = false;
    Jobs painter_{1};
    std::shared_ptr<const output::Venue> venue_;
    std::map<std::string, std::unique_ptr<VenueWindow>> windows_;
    std::vector<output::Display> displays_;
    std::optional<engine::Placement> told_;
    std::optional<xcb_key_press_event_t> release_; ///< Held back, in case it is part of a repeat.
    Clock::time_point next_look_;                  ///< At the displays.
};

} // namespace ghost::keeper

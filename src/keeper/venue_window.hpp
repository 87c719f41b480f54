#pragma once

#include "base/jobs.hpp"
#include "keeper/stand_in.hpp"
#include "keeper/x_display.hpp"

#include <atomic>

namespace ghost::keeper {

/// The window of one of a venue's outputs. It has no cursor. One that is for a display is placed by us, over all
/// others, and not by the window manager, which would move it to another display when its own goes.
class VenueWindow {
public:
    /// `painter` has one thread, and outlives it.
    VenueWindow(const XDisplay& x, Keeper& keeper, Jobs& painter, const output::Output& settings, Size picture);
    ~VenueWindow();
    VenueWindow(const VenueWindow&) = delete;
    VenueWindow& operator=(const VenueWindow&) = delete;

    std::uint32_t id() const { return id_; }
    /// Whether it can serve for these settings.
    bool suits(const output::Output& settings) const { return !settings.display == !settings_.display; }
    /// `display` is null if it has none, or if its own is gone.
    void follow(const output::Output& settings, const output::Display* display, Size picture);
    /// Paints if there is need. Returns when to look again.
    Clock::time_point update(const Condition& condition);
    void damage() { stand_in_.damage(); }

    // As the server last told.
    Size size;
    bool mapped = false;

private:
    void set_properties();
    void move(glm::ivec2 position, Size to);
    void paint(const StandIn::View& view);

    const XDisplay& x_;
    Keeper& keeper_;
    Jobs& painter_;
    output::Output settings_;
    std::uint32_t id_;
    std::uint32_t curtain_ = 0;
    bool curtained_ = false;
    std::optional<std::pair<glm::ivec2, Size>> place_; ///< What it was last asked to be. Nothing while it is withdrawn.
    std::shared_ptr<std::atomic<std::uint64_t>> paintings_; ///< Only the latest is worth finishing.
    StandIn stand_in_;
};

} // namespace ghost::keeper

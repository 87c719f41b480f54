#include "keeper/stand_in.hpp"

#include "keeper/keeper.hpp"

#include <utility>

namespace ghost::keeper {

using namespace std::chrono_literals;

/// How long an engine has to mend the window. It may have hung, and the watchdog takes far longer to tell.
constexpr Clock::duration patience = 50ms;
/// How long a picture that has been presented may take to reach the window.
constexpr Clock::duration latency = 100ms;

void StandIn::damage() {
    damaged_at_ = Clock::now();
    lost_since_ = lost_since_.value_or(damaged_at_);
    keeper_.repaint();
}

Clock::time_point StandIn::update(const Condition& condition, bool may_warn) {
    const bool was_drawing = std::exchange(drawing_, condition.drawing);
    const bool has_safe_image = condition.safe_image && !condition.safe_image->rgba8.empty();
    const bool safe = condition.safe || (condition.given_up && has_safe_image);
    View view{condition.gpu_failed && may_warn, safe ? condition.safe_image : nullptr, safe ? condition.canvas : Size(),
              condition.fader};

    const Clock::time_point now = Clock::now();
    const Clock::time_point presented_at = keeper_.presented_at();
    if (drawing_ && lost_since_ && presented_at > *lost_since_) {
        lost_since_ = presented_at > damaged_at_ ? std::nullopt : std::optional(damaged_at_);
        mended_by_engine_ = true;
    }
    // An engine that dies or hangs just after it has mended the window may take that picture with it.
    const bool in_doubt =
        was_drawing && !drawing_ && mended_by_engine_ && presented_at < damaged_at_ + latency && now < damaged_at_ + 1s;
    const bool changed = std::exchange(view_, view) != view;
    if (changed) {
        outdate();
    } else if (outdated_at_ < presented_at) {
        outdated_at_.reset();
    }
    if (drawing_ && (changed || !was_drawing)) { // Its first picture may have gone out before our last.
        if (changed) {
            lost_since_.reset();
        }
        keeper_.repaint();
    }
    if (drawing_ ? lost_since_ && now >= *lost_since_ + patience : lost_since_ || outdated_at_ || in_doubt) {
        lost_since_.reset();
        outdated_at_.reset();
        mended_by_engine_ = false;
        view.level = keeper_.master().fader;
        paint_(view);
        if (drawing_) { // So that a slow engine's sharp picture has the last word.
            keeper_.repaint();
        }
    }
    return lost_since_ ? *lost_since_ + patience : Clock::time_point::max();
}

} // namespace ghost::keeper

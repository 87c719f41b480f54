#include "keeper/stand_in.hpp"

#include "base/log.hpp"
#include "keeper/keeper.hpp"

#include <SDL3/SDL.h>

namespace ghost::keeper {

using namespace std::chrono_literals;

/// How long an engine has to mend the window. It may have hung, and the watchdog takes far longer to tell.
constexpr Clock::duration patience = 50ms;
/// How long a picture that has been presented may take to reach the window.
constexpr Clock::duration latency = 100ms;

void StandIn::observe(const Condition& condition) {
    const std::scoped_lock lock(mutex_);
    if (condition == condition_) {
        return;
    }
    const bool same_file = condition.safe_image == condition_.safe_image;
    if (!same_file || condition.safe_image_version != condition_.safe_image_version) {
        loader_.add([this, file = condition.safe_image, same_file] { load_safe_image(file, !same_file); });
    }
    condition_ = condition;
    wake_();
}

void StandIn::load_safe_image(const std::filesystem::path& file, bool replaces) {
    Surface loaded;
    try {
        loaded = file.empty() ? nullptr : load_picture(file);
    } catch (const std::exception& error) {
        log::error("the safe image is not loaded: {}", error.what());
    }
    if (loaded || replaces) { // A bad save of the same file leaves the last good one.
        const std::scoped_lock lock(mutex_);
        safe_image_ = std::move(loaded);
        wake_();
    }
}

void StandIn::damage() {
    damaged_at_ = Clock::now();
    lost_since_ = lost_since_.value_or(damaged_at_);
    keeper_.repaint();
}

Clock::time_point StandIn::update(bool fullscreen) {
    std::unique_lock lock(mutex_);
    const bool was_drawing = std::exchange(drawing_, condition_.drawing);
    const View view = condition_.gpu_failed && !fullscreen ? View::banner
                      : condition_.given_up && safe_image_ ? View::safe_image
                                                           : View::picture;
    const Surface safe_image = view == View::safe_image ? safe_image_ : nullptr;
    lock.unlock();

    const Clock::time_point now = Clock::now();
    const Clock::time_point presented_at = engine::Still::presented_at(keeper_.still());
    if (drawing_ && lost_since_ && presented_at > *lost_since_) {
        lost_since_ = presented_at > damaged_at_ ? std::nullopt : std::optional(damaged_at_);
        mended_by_engine_ = true;
    }
    // An engine that dies or hangs just after it has mended the window may take that picture with it.
    const bool in_doubt =
        was_drawing && !drawing_ && mended_by_engine_ && presented_at < damaged_at_ + latency && now < damaged_at_ + 1s;
    const bool changed = std::exchange(view_, view) != view || shown_ != safe_image;
    shown_ = safe_image;
    if (drawing_ && (changed || !was_drawing)) { // Its first picture may have gone out before our last.
        if (changed) {
            lost_since_.reset();
        }
        keeper_.repaint();
    }
    if (drawing_ ? lost_since_ && now >= *lost_since_ + patience : lost_since_ || changed || in_doubt) {
        paint(view, safe_image);
    }
    return lost_since_ ? *lost_since_ + patience : Clock::time_point::max();
}

void StandIn::paint(View view, const Surface& safe_image) {
    lost_since_.reset();
    mended_by_engine_ = false;
    try {
        SDL_Surface* target = SDL_GetWindowSurface(&window_);
        if (target == nullptr) {
            fail("{}", SDL_GetError());
        }
        if (view == View::banner) {
            paint_banner(*target);
        } else if (view == View::safe_image) {
            paint_picture(*target, safe_image);
        } else {
            paint_still(*target, engine::Still::read(keeper_.still()));
        }
        SDL_UpdateWindowSurface(&window_);
    } catch (const std::exception& error) {
        log::error("cannot paint the window: {}", error.what());
    }
    if (drawing_) { // So that a slow engine's sharp picture has the last word.
        keeper_.repaint();
    }
}

} // namespace ghost::keeper

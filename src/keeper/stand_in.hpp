#pragma once

#include "base/jobs.hpp"
#include "keeper/condition.hpp"
#include "keeper/painting.hpp"

#include <SDL3/SDL_video.h>

#include <optional>

namespace ghost::keeper {

class Keeper;

/// Paints a window whenever no engine does and what it holds will not do. For the window's thread, but for `observe`.
class StandIn {
public:
    /// `wake` is called from any thread, to have `update` called.
    StandIn(SDL_Window& window, Keeper& keeper, std::function<void()> wake)
        : window_(window), keeper_(keeper), wake_(std::move(wake)) {}

    /// On the keeper's thread.
    void observe(const Condition& condition);

    /// The window has been exposed or resized, and so may have lost its picture.
    void damage();
    /// Paints if there is need. Returns when to look again.
    Clock::time_point update(bool fullscreen);

private:
    enum class View : std::uint8_t { picture, safe_image, banner };

    void load_safe_image(const std::filesystem::path& file, bool replaces);
    void paint(View view, const Surface& safe_image);

    SDL_Window& window_;
    Keeper& keeper_;
    std::function<void()> wake_;

    std::mutex mutex_; ///< Guards the next two.
    Condition condition_;
    Surface safe_image_;

    View view_ = View::picture;
    Surface shown_; ///< The safe image, while it is.
    bool drawing_ = false;
    Clock::time_point damaged_at_ = Clock::now();
    std::optional<Clock::time_point> lost_since_ = damaged_at_; ///< Until someone has painted.
    bool mended_by_engine_ = false;
    Jobs loader_{1}; ///< Last, so that no job outlives the rest.
};

} // namespace ghost::keeper

#pragma once

#include "base/time.hpp"
#include "output/bitmap.hpp"

#include <functional>
#include <memory>

namespace ghost::output {
struct Venue;
} // namespace ghost::output

namespace ghost::keeper {

/// How the show is doing, as far as its window and its service manager care.
struct Condition {
    bool drawing = false;  ///< An engine has a working device and a picture.
    bool given_up = false; ///< Engines keep dying.
    bool gpu_failed = false;
    bool ending = false;
    bool blackout = false;
    bool safe = false;                                ///< The safe image has been asked for.
    double fader = 1;                                 ///< The operator's, where it is going.
    Size canvas;                                      ///< The size at which the show is drawn.
    std::shared_ptr<const output::Bitmap> safe_image; ///< Null while it loads, and empty if the show has none.
    std::shared_ptr<const output::Venue> venue;       ///< Null if there is none.

    bool operator==(const Condition&) const = default;
};

/// Called on every turn of the keeper's loop, which it must not block. Returns the latest time for the next call.
using Observer = std::function<Clock::time_point(const Condition&)>;

} // namespace ghost::keeper

#pragma once

#include "base/time.hpp"

#include <cstdint>
#include <filesystem>
#include <functional>

namespace ghost::keeper {

/// How the show is doing, as far as its window and its service manager care.
struct Condition {
    bool drawing = false;  ///< An engine has a working device and a picture.
    bool given_up = false; ///< Engines keep dying.
    bool gpu_failed = false;
    bool ending = false;
    std::filesystem::path safe_image;     ///< Empty if the show has none.
    std::uint64_t safe_image_version = 0; ///< Changes when that file does.

    bool operator==(const Condition&) const = default;
};

/// Called on every turn of the keeper's loop, which it must not block. Returns the latest time for the next call.
using Observer = std::function<Clock::time_point(const Condition&)>;

} // namespace ghost::keeper

#pragma once

#include "base/size.hpp"

#include <algorithm>

namespace ghost {

/// The largest size of the picture's shape that the frame holds.
inline Size fit_inside(Size picture, Size frame) {
    const auto scaled = [](std::uint64_t side, std::uint64_t times, std::uint64_t over) {
        return static_cast<std::uint32_t>(std::max<std::uint64_t>(((side * times) + (over / 2)) / over, 1));
    };
    return {std::min(frame.width, scaled(picture.width, frame.height, picture.height)),
            std::min(frame.height, scaled(picture.height, frame.width, picture.width))};
}

} // namespace ghost

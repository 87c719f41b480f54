#pragma once

#include <cstdint>

namespace ghost {

/// The extent of an image, in pixels.
struct Size {
    std::uint32_t width = 0;
    std::uint32_t height = 0;

    std::uint64_t area() const { return std::uint64_t{width} * height; }
    bool operator==(const Size&) const = default;
};

} // namespace ghost

#pragma once

#include <cstdint>

namespace ghost::scene {

/// Which rasteriser takes which triangles. All give the same picture.
enum class Division : std::uint8_t {
    fastest,  ///< On this device.
    compute,  ///< All of them.
    hardware, ///< All of them.
    by_size,  ///< Compute takes the small ones.
};

} // namespace ghost::scene

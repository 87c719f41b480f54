#pragma once

#include "base/size.hpp"
#include "engine/request.hpp"
#include "gpu/readback.hpp"

namespace ghost::engine {

/// A picture on its way from the GPU.
struct Screenshot {
    gpu::Readback pixels; ///< 8-bit sRGB.
    Size size;
    bool alpha;
    std::int64_t frame;

    /// Waits for the pixels, and halves the picture until it is within both bounds.
    Reply reply(std::int64_t longest_side, std::size_t most_bytes) const;
};

} // namespace ghost::engine

#pragma once

#include <cstdint>

namespace ghost::graph {

/// The moment that is being evaluated.
struct Frame {
    std::int64_t index = 0;  ///< How many frames ran before this one.
    double seconds = 0;      ///< The show's position.
    double delta = 1.0 / 60; ///< Seconds since the frame before; always above 0.
    double beat = 0;         ///< Beats since position 0.
    double tempo = 120;      ///< Beats a minute.
};

} // namespace ghost::graph

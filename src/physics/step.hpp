#pragma once

#include "graph/frame.hpp"

#include <glm/vec3.hpp>

#include <optional>

namespace ghost::physics {

constexpr std::uint32_t most_ticks = 8; ///< In one frame. The rest of a longer one is dropped.

struct Settings {
    glm::vec3 gravity{0, -9.81F, 0};
    double rate = 60; ///< Ticks a second.
};

/// The ticks that lead up to a frame. Tick number n ends at the show's position n / rate, so a show has the same ticks
/// at any frame rate, and after a restart.
struct Step {
    std::int64_t first = 0; ///< The number of the first.
    std::uint32_t ticks = 0;
    std::uint32_t dropped = 0; ///< Those before them that there was no room for.
    float seconds = 1.0F / 60; ///< Of each.
    float share = 1;           ///< Where to draw: 0 is as the last tick began, and 1 as it ended.
    glm::vec3 gravity{0};
};

class Ticker {
public:
    Step advance(const graph::Frame& frame, const Settings& settings);

private:
    struct Last {
        std::int64_t tick;
        std::int64_t frame;
        std::uint32_t locates;
        double rate;
    };
    std::optional<Last> last_;
};

} // namespace ghost::physics

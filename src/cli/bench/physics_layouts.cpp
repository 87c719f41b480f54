#include "cli/bench/physics_layouts.hpp"

#include <random>

namespace ghost::cli::bench {
namespace {

/// The place of a cube in layers that are square grids around the y axis.
glm::vec3 on_grid(std::uint32_t index, std::uint32_t side, float pitch, float lowest) {
    const glm::vec3 cell = glm::uvec3(index % side, index / (side * side), index / side % side);
    const float middle = static_cast<float>(side - 1) / 2;
    return ((cell - glm::vec3(middle, 0, middle)) * pitch) + glm::vec3(0, lowest, 0);
}

} // namespace

std::vector<physics::Motion> falling_layout(std::uint32_t count) {
    const auto side = static_cast<std::uint32_t>(std::ceil(std::sqrt(std::ceil(count / 10.0))));
    std::vector<physics::Motion> bodies(count);
    for (std::uint32_t index = 0; index < count; ++index) {
        bodies[index].position = on_grid(index, side, 1.5F, 5);
    }
    return bodies;
}

std::vector<physics::Motion> debris_layout(std::uint32_t count) {
    const auto side = static_cast<std::uint32_t>(std::ceil(std::cbrt(count) - 1e-9));
    std::mt19937 random(count);
    const auto up_to = [&](float most) {
        const auto one = [&] { return ((static_cast<float>(random() >> 8) / (1 << 23)) - 1) * most; };
        return glm::vec3{one(), one(), one()};
    };
    std::vector<physics::Motion> bodies(count);
    for (std::uint32_t index = 0; index < count; ++index) {
        const glm::vec3 place = on_grid(index, side, 1.8F, 1);
        bodies[index] = {place, glm::quat(up_to(0.4F)), glm::vec3(place.x / 2, 4, place.z / 2) + up_to(2)};
    }
    return bodies;
}

Pile measure_pile(std::span<const physics::Motion> bodies) {
    Pile pile{.lowest = INFINITY};
    for (const physics::Motion& body : bodies) {
        const glm::vec3 place = body.position;
        pile.mean_height += place.y;
        pile.lowest = std::min<double>(pile.lowest, place.y);
        pile.escaped += place.y > 0 && std::abs(place.x) < floor_side / 2 && std::abs(place.z) < floor_side / 2 ? 0 : 1;
        pile.moving += glm::length(body.velocity) <= 0.05F ? 0 : 1;
    }
    pile.mean_height /= static_cast<double>(bodies.size());
    pile.moving /= static_cast<double>(bodies.size());
    return pile;
}

} // namespace ghost::cli::bench

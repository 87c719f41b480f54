#pragma once

#include "scene/air/constants.h"
#include "scene/indirect/constants.h"
#include "scene/limits.hpp"
#include "scene/numbers.hpp"

#include <variant>

namespace ghost::scene {

/// A part of a scene that has no instances, and so no group moves.
using Fixture = std::variant<Clouds, Haze, ProbeGrid>;

/// Those of one scene.
struct Fixtures {
    struct Grids {
        std::array<ProbeGrid, limits::probe_grids> all{};
        std::uint32_t count = 0;
        std::uint32_t probes = 0;
    };

    /// Throws Error past a limit.
    void add(const Fixture& fixture);
    bool operator==(const Fixtures& other) const { return same_bits(*this, other); }

    Clouds clouds{};
    Haze haze{};
    Grids grids;
};

} // namespace ghost::scene

#pragma once

#include "image/quality.hpp"

namespace ghost::scene {

/// What a preset turns on, less what PerfGuard has taken.
struct Effects {
    Effects() = default;
    /// `level` is a preset, counted from `balanced`.
    Effects(int level, bool occludes, const image::Economies& economies)
        : antialiasing(level >= 0), occlusion(level >= 0 && occludes), reflections(level >= 1),
          soft_shadows(level >= 1 && !economies.shadows_pcf), gathering_cell(level < 2          ? 0
                                                                             : economies.gi_low ? 4
                                                                                                : 2),
          surfels(level >= 2 && !economies.splats_off), traced_occlusion(level >= 2 && !economies.ao_horizon),
          traced_reflections(level >= 2 && !economies.reflections_screen),
          cloud_cell(economies.clouds_quarter ? 4 : 2) {}

    bool gathers() const { return gathering_cell != 0; }
    bool operator==(const Effects&) const = default;

    bool antialiasing = false;
    bool occlusion = false;
    bool reflections = false;
    bool soft_shadows = false;
    int gathering_cell = 0; ///< The side of the square of pixels that one ray gathers light for. 0 for none.
    bool surfels = false;
    bool traced_occlusion = false;
    bool traced_reflections = false;
    int cloud_cell = 2; ///< Likewise.
};

} // namespace ghost::scene

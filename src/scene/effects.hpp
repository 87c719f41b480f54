#pragma once

#include "image/quality.hpp"

namespace ghost::scene {

/// What a preset turns on, less what PerfGuard has taken.
struct Effects {
    Effects() = default;
    /// `level` is a preset, counted from `balanced`.
    Effects(int level, bool occludes, const image::Economies& economies)
        : antialiasing(level >= 0), occlusion(level >= 0 && occludes), reflections(level >= 1),
          soft_shadows(level >= 1 && !economies.shadows_pcf), gathering_rows(level < 2 ? 0 : 540),
          thins_gathering(economies.gi_low), surfels(level >= 2 && !economies.splats_off),
          traced_occlusion(level >= 2 && !economies.ao_horizon),
          traced_reflections(level >= 2 && !economies.reflections_screen), cloud_cell(economies.clouds_quarter ? 4
                                                                                      : level >= 2             ? 1
                                                                                                               : 2) {}

    /// The side of the square of pixels that one ray gathers light for, in a picture this high.
    int gathering_cell(std::uint32_t height) const {
        return static_cast<int>((height + gathering_rows - 1) / gathering_rows) * (thins_gathering ? 2 : 1);
    }
    bool gathers() const { return gathering_rows != 0; }
    bool operator==(const Effects&) const = default;

    bool antialiasing = false;
    bool occlusion = false;
    bool reflections = false;
    bool soft_shadows = false;
    std::uint32_t gathering_rows = 0; ///< The most, of rays.
    bool thins_gathering = false;
    bool surfels = false;
    bool traced_occlusion = false;
    bool traced_reflections = false;
    int cloud_cell = 2; ///< The side of the square of pixels that one march through the clouds is for.
};

} // namespace ghost::scene

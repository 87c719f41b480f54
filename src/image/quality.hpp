#pragma once

#include "image/wire.hpp"

#include <vector>

namespace ghost::image {

/// Draws every dispatch that holds a part of one stage smaller, or less often, while it moves.
struct Reduction {
    Wire stage;
    float scale = 1;
    std::uint32_t period = 1; ///< It is drawn on one frame in this many.

    bool operator==(const Reduction&) const = default;
};

/// What 3D scenes give up, as PerfGuard's steps name it.
struct Economies {
    bool gi_low = false;
    bool reflections_screen = false;
    bool ao_horizon = false;
    bool clouds_quarter = false;
    bool shadows_pcf = false;
    bool splats_off = false;

    bool operator==(const Economies&) const = default;
};

/// Has 3D scenes draw a second, unseen picture at another preset, so that its cost can be measured.
struct Rehearsal {
    static constexpr std::uint32_t owner = UINT32_MAX - 1; ///< Of its passes.

    std::int8_t preset = 0;
    float scale = 0; ///< Of each side of the show's picture. 0 for none.

    bool operator==(const Rehearsal&) const = default;
};

/// How finely a compositor draws. None of it changes the size that a stage has for its readers, nor that of the
/// picture: an image that was drawn at another scale is resampled for them. So no scale calls for another kernel.
struct Quality {
    float scale = 1;        ///< Of each side of every image.
    float moving_scale = 1; ///< And then of those that move. What is still is drawn once, and costs nothing.
    bool sheds = false;     ///< Whether post effects that move pass their input on.
    std::int8_t preset = 0; ///< The show's, counted from `balanced`.
    Economies economies;
    Rehearsal rehearsal;
    std::vector<Reduction> reductions;

    bool operator==(const Quality&) const = default;
};

/// What can be done about the passes that were recorded for one stage.
struct Work {
    Wire lead;            ///< The stage that answers for them; null if only the conversion for display is in them.
    bool moving = false;  ///< Whether they shrink with `moving_scale`, and with a reduction of the lead.
    float post_share = 0; ///< About how much of them goes when post effects are shed.
    float soft_share = 0; ///< And when shadows are not soft.
};

} // namespace ghost::image

#pragma once

#include "io/audio/mix.hpp"

namespace ghost::audio {

/// Finds where notes and hits begin: where bands rise above their own recent peaks, which steady noise, beating and
/// vibrato do not. It is plain bytes, zero at first, to serve as a node's state.
class OnsetDetector {
public:
    struct Options {
        double low; ///< Hertz.
        double high;
        double threshold; ///< Decibels of rise, summed over the bands and divided by the root of their number.
        double gap;       ///< The least seconds between two.
    };
    struct Result {
        bool onset = false;
        double strength = 0; ///< The greatest rise, in the threshold's units.
    };

    /// Takes in what the sound has had since the last call. After a jump, only the last `delta` seconds can fire.
    Result listen(Mix& mix, double delta, const Options& options);

private:
    /// Returns the rise.
    float take(const Hop& hop, const Options& options);

    std::int64_t next_;         ///< The hop that is due.
    std::int64_t taken_;        ///< Since the start or a jump.
    std::int64_t quiet_;        ///< Hops since the last onset.
    std::int64_t high_;         ///< 1 while the rise is still that of the last onset.
    std::array<Hop, 3> recent_; ///< In decibels, the latest first.
    Hop peaks_;                 ///< Of the hops before those, falling.
};

} // namespace ghost::audio

#pragma once

#include "clock/source.hpp"

#include <vector>

namespace ghost::cli::bench {

/// A simulated show at 60 frames a second, which follows sources whose clocks drift from its own by up to 200 ppm and
/// whose messages are up to 2 ms early or late. Once a minute the best of them, or the best few, are lost for 1 to 10
/// s.
struct ClockTrial {
    std::vector<clock::Source> sources; ///< The best first. Each is a little out of phase with the others.
    double hours = 6;
    std::uint64_t seed = 1;

    struct Result {
        std::int64_t frames = 0;
        double locked_error_ms = 0; ///< The worst, against the truth, of any frame that said it was locked.
        /// Whatever they said, the worst of those that came 15 s or more after the best source came back.
        double settled_error_ms = 0;
        double locked_share = 0;
        double worst_advance = 0; ///< How far a frame's step was from the truth's, as a share of it.
        std::int64_t handovers = 0;
        std::int64_t jumps = 0; ///< Locates, and frames whose beat went back, once the best source has been found.
    };

    Result run() const;
};

} // namespace ghost::cli::bench

#pragma once

#include "io/audio/samples.hpp"

#include <vector>

namespace ghost::audio {

/// Reads between samples through a Kaiser-windowed sinc. It is flat to 0.44 of the lower rate, and 80 dB down from
/// 0.56.
class Sinc {
public:
    /// `step` is how many samples apart the readings are, which above 1 narrows the filter.
    explicit Sinc(double step = 1);

    /// A reading at `place` needs the samples less than or exactly this far from it.
    int reach() const { return reach_; }

    Stereo at(const Stereo* samples, double place) const;

private:
    static constexpr int phases = 256;

    int reach_;
    std::vector<Stereo> weights_; ///< A row for each phase and one more, each weight twice over to suit the samples.
};

} // namespace ghost::audio

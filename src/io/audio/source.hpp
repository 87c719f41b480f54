#pragma once

#include "io/audio/mixer.hpp"

namespace ghost::audio {

/// A file or an input, as of the frame that is being evaluated. For the frame thread.
struct Source {
    Part part;             ///< Without its gain. It has no voice until there is something to play.
    std::int64_t head = 0; ///< For a file, the show's position in samples. For an input, how many it has taken.
    /// An input's last `longest_window` samples, each at its count modulo that. Empty for a file.
    std::vector<Stereo> taken;
    std::size_t term = 0; ///< Its place in the mix that it was last added to.

    bool is_input() const { return !taken.empty(); }

    /// Adds the samples that end `back` before the head.
    void add_to(std::span<Stereo> samples, std::int64_t back, Stereo gain) const {
        std::int64_t index = head - back - std::ssize(samples);
        if (is_input()) {
            for (Stereo& sample : samples) {
                sample = sample + (taken[index++ & (longest_window - 1)] * gain);
            }
        } else if (part.voice) {
            part.voice->stream->add_to(samples, part.placement, index, {.gain = gain});
        }
    }

    void take(Stereo sample) { taken[head++ & (longest_window - 1)] = sample; }
};

/// A share of a source in a mix.
struct Term {
    std::shared_ptr<Source> source;
    Stereo gain{1, 1};
};

} // namespace ghost::audio

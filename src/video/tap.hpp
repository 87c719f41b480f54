#pragma once

#include "io/audio/source.hpp"

namespace ghost::video {

/// Turns a mix, which is known only frame by frame, into samples without a gap.
class Tap {
public:
    /// The next `count` samples, which end `lead` samples after the frame. If `exact`, it waits for files.
    std::span<const audio::Stereo> take(std::span<const audio::Term> terms, std::int64_t count, std::int64_t lead,
                                        bool exact);

private:
    struct Cursor {
        const audio::Source* source;
        std::int64_t end; ///< Of what was last taken, as the source counts.
        std::int64_t head;
        audio::Stereo gain;
    };

    Cursor add(const audio::Term& term, const Cursor* before, std::int64_t lead, bool exact);

    std::vector<Cursor> cursors_;
    std::vector<Cursor> next_;
    std::vector<audio::Stereo> mixed_;
    std::vector<audio::Stereo> read_;
};

} // namespace ghost::video

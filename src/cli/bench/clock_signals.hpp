#pragma once

#include "base/timecode.hpp"

#include <memory>
#include <vector>

struct LTCEncoder;

/// What sources send, for the clock's benchmark and its tests.
namespace ghost::cli::bench {

/// LTC from libltc's encoder, at 0.7 of full scale. The library counts the labels.
class LtcSignal {
public:
    LtcSignal(TimecodeRate rate, const Timecode& first, double sample_rate = 48000);

    /// Makes that the next frame's label.
    LtcSignal& jump(const Timecode& label);
    /// Adds frames. A speed below 0 plays them in reverse.
    LtcSignal& play(int frames, double speed = 1);
    /// So many frames go by unheard.
    LtcSignal& mute(int frames);
    Timecode next() const;

    std::vector<float> samples;

private:
    TimecodeRate rate_;
    std::unique_ptr<LTCEncoder, void (*)(LTCEncoder*)> encoder_;
};

/// The MTC quarter frame that is sent so many quarters after midnight, if a label starts on the quarter `first`.
std::array<std::uint8_t, 2> quarter_frame(std::int64_t quarter, TimecodeRate rate, std::int64_t first = 0);
/// The MTC full frame that locates to a label.
std::vector<std::uint8_t> full_frame(const Timecode& label, TimecodeRate rate);

} // namespace ghost::cli::bench

#pragma once

#include "base/timecode.hpp"

#include <memory>
#include <span>
#include <vector>

struct LTCDecoder;

namespace ghost::clock {

/// A frame of LTC as it was found in a signal. LTC has no checksum to rely on, so its label may be wrong.
struct LtcFrame {
    Timecode label;
    double start; ///< In seconds from the signal's first sample.
    double end;
    bool reverse;
};

/// Finds frames of LTC in one channel of sound, with libltc. That library sees only eight bits and follows every
/// wiggle, so it is handed a clean square wave: the signal less its hum and hiss, cut at a level that follows its own.
class LtcDecoder {
public:
    explicit LtcDecoder(double sample_rate);

    /// The frames that end in these samples, valid until the next call.
    std::span<const LtcFrame> decode(std::span<const float> samples);
    /// How much has been decoded.
    double seconds() const { return static_cast<double>(position_) / sample_rate_; }

private:
    static constexpr std::size_t block = 256;

    /// Returns the sample as libltc takes it.
    std::uint8_t square(float sample, std::int64_t position);
    void edge(std::int64_t position);
    /// Whether no bit of a frame is drawn out, as the last before a dropout is.
    bool is_even(std::int64_t start, std::int64_t end) const;
    void collect();

    double sample_rate_;
    std::unique_ptr<LTCDecoder, int (*)(LTCDecoder*)> decoder_;
    std::vector<LtcFrame> frames_;
    std::int64_t position_ = 0;

    std::vector<double> window_; ///< The last tenth of a millisecond, whose mean takes out hiss.
    std::size_t oldest_ = 0;
    double sum_ = 0;
    double hum_ = 0;
    double hum_gain_;
    double level_ = 0;
    double level_gain_;
    bool high_ = false;
    std::array<std::int64_t, 256> edges_{}; ///< Where the latest were.
    std::size_t edge_count_ = 0;

    // libltc cannot find a speed that is far from its last, so it is started again on the spacing of the edges.
    std::int64_t spacing_sum_ = 0;
    int spacings_ = 0;
    double spacing_;       ///< Samples between edges, lately,
    double tuned_spacing_; ///< and when libltc last started or found a frame.
    int barren_edges_ = 0; ///< Since then.
};

} // namespace ghost::clock

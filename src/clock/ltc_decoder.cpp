#include "clock/ltc_decoder.hpp"

#include <ltc.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace ghost::clock {
namespace {

constexpr double edges_per_frame = 108; ///< One for each of 80 bits and another for each 1: from 93 to about 140.

auto make_decoder(double spacing) {
    LTCDecoder* made = ltc_decoder_create(static_cast<int>(spacing * edges_per_frame), 16);
    if (made == nullptr) {
        throw std::bad_alloc();
    }
    return std::unique_ptr<LTCDecoder, int (*)(LTCDecoder*)>(made, ltc_decoder_free);
}

} // namespace

LtcDecoder::LtcDecoder(double sample_rate)
    : sample_rate_(sample_rate), decoder_(make_decoder(sample_rate / 27 / edges_per_frame)),
      window_(std::max(std::lround(sample_rate * 1e-4), 1L)),
      hum_gain_(-std::expm1(-2 * std::numbers::pi * 120 / sample_rate)), level_gain_(-std::expm1(-300 / sample_rate)),
      spacing_(sample_rate / 27 / edges_per_frame), tuned_spacing_(spacing_) {}

inline std::uint8_t LtcDecoder::square(float sample, std::int64_t position) {
    constexpr double floor = 1e-5; // -100 dB. It also keeps silence from decaying into denormal numbers.
    const double x = (std::abs(sample) < 1e4F ? static_cast<double>(sample) : 0) + (floor / 16);
    sum_ += x - std::exchange(window_[oldest_], x);
    oldest_ = oldest_ + 1 == window_.size() ? 0 : oldest_ + 1;
    const double signal = sum_ - hum_;
    hum_ += hum_gain_ * signal;
    level_ += level_gain_ * (std::abs(signal) + floor - level_);
    if ((high_ ? -signal : signal) > (0.35 * level_) + floor) {
        high_ = !high_;
        edge(position);
    }
    return high_ ? 228 : 28;
}

void LtcDecoder::edge(std::int64_t position) {
    const std::int64_t spacing = position - edges_[edge_count_ % edges_.size()];
    edges_[++edge_count_ % edges_.size()] = position;
    ++barren_edges_;
    if (static_cast<double>(spacing) < sample_rate_ / 100) { // Or else it was silence.
        spacing_sum_ += spacing;
        if (++spacings_ == 48) {
            spacing_ = static_cast<double>(std::exchange(spacing_sum_, 0)) / std::exchange(spacings_, 0);
        }
    }
}

std::span<const LtcFrame> LtcDecoder::decode(std::span<const float> samples) {
    frames_.clear();
    std::array<std::uint8_t, block> squared{};
    while (!samples.empty()) {
        const std::size_t count = std::min(samples.size(), block);
        for (std::size_t index = 0; index < count; ++index) {
            squared[index] = square(samples[index], position_ + static_cast<std::int64_t>(index));
        }
        ltc_decoder_write(decoder_.get(), squared.data(), count, position_);
        position_ += static_cast<std::int64_t>(count);
        samples = samples.subspan(count);
        collect();
        if (barren_edges_ > 4 * edges_per_frame || spacing_ > 2.2 * tuned_spacing_ || spacing_ < tuned_spacing_ / 2.2) {
            decoder_ = make_decoder(tuned_spacing_ = spacing_);
            barren_edges_ = 0;
        }
    }
    return frames_;
}

bool LtcDecoder::is_even(std::int64_t start, std::int64_t end) const {
    const std::int64_t longest = 2 + ((end - start) / 60); // A bit and a third.
    for (std::size_t back = 0; back + 1 < std::min(edges_.size(), edge_count_); ++back) {
        const std::int64_t edge = edges_[(edge_count_ - back) % edges_.size()];
        const std::int64_t before = std::max(edges_[(edge_count_ - back - 1) % edges_.size()], start);
        if (std::min(edge, end) - before > longest) {
            return false;
        }
    }
    return true;
}

void LtcDecoder::collect() {
    // The mean crosses the level about this many samples after the edge.
    const double delay = 0.3 * static_cast<double>(window_.size());
    for (LTCFrameExt found; ltc_decoder_read(decoder_.get(), &found) != 0;) {
        SMPTETimecode time;
        ltc_frame_to_time(&time, &found.ltc, 0);
        const auto samples = static_cast<double>(found.off_end + 1 - found.off_start);
        if (samples > 0 && is_even(found.off_start, found.off_end + 1)) {
            frames_.push_back({{time.hours, time.mins, time.secs, time.frame, found.ltc.dfbit != 0},
                               (static_cast<double>(found.off_start) - delay) / sample_rate_,
                               (static_cast<double>(found.off_end + 1) - delay) / sample_rate_,
                               found.reverse != 0});
            spacing_ = tuned_spacing_ = samples / edges_per_frame;
            barren_edges_ = 0;
        }
    }
}

} // namespace ghost::clock

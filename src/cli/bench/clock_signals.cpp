#include "cli/bench/clock_signals.hpp"

#include <ltc.h>

#include <algorithm>
#include <span>

namespace ghost::cli::bench {
namespace {

LTC_TV_STANDARD standard(TimecodeRate rate) { return rate == TimecodeRate::fps_25 ? LTC_TV_625_50 : LTC_TV_525_60; }

std::uint8_t byte(int value) { return static_cast<std::uint8_t>(value); }

int hours_byte(const Timecode& label, TimecodeRate rate) {
    const int labels = labels_per_second(rate);
    return label.hours | ((labels < 30 ? labels - 24 : (rate == TimecodeRate::fps_29_97_drop ? 2 : 3)) << 5);
}

} // namespace

LtcSignal::LtcSignal(TimecodeRate rate, const Timecode& first, double sample_rate)
    : rate_(rate),
      encoder_(ltc_encoder_create(sample_rate, frames_per_second(rate), standard(rate), 0), ltc_encoder_free) {
    jump(first);
}

LtcSignal& LtcSignal::jump(const Timecode& label) {
    SMPTETimecode time{.hours = byte(label.hours),
                       .mins = byte(label.minutes),
                       .secs = byte(label.seconds),
                       .frame = byte(label.frames)};
    LTCFrame frame;
    ltc_frame_reset(&frame);
    frame.dfbit = rate_ == TimecodeRate::fps_29_97_drop ? 1 : 0;
    ltc_time_to_frame(&frame, &time, standard(rate_), 0);
    ltc_encoder_set_frame(encoder_.get(), &frame);
    return *this;
}

LtcSignal& LtcSignal::play(int frames, double speed) {
    for (; frames > 0; --frames) {
        for (int part = 0; part < 10; ++part) {
            ltc_encoder_encode_byte(encoder_.get(), speed > 0 ? part : 9 - part, 1 / speed);
            ltcsnd_sample_t* made = nullptr;
            const int count = ltc_encoder_get_bufferptr(encoder_.get(), &made, 1);
            for (const ltcsnd_sample_t sample : std::span(made, count)) {
                samples.push_back(static_cast<float>(sample - 128) / 128);
            }
        }
        (speed > 0 ? ltc_encoder_inc_timecode : ltc_encoder_dec_timecode)(encoder_.get());
    }
    return *this;
}

LtcSignal& LtcSignal::mute(int frames) {
    const auto before = std::ssize(samples);
    play(frames);
    std::fill(samples.begin() + before, samples.end(), 0);
    return *this;
}

Timecode LtcSignal::next() const {
    SMPTETimecode time;
    ltc_encoder_get_timecode(encoder_.get(), &time);
    return {time.hours, time.mins, time.secs, time.frame, rate_ == TimecodeRate::fps_29_97_drop};
}

std::array<std::uint8_t, 2> quarter_frame(std::int64_t quarter, TimecodeRate rate, std::int64_t first) {
    const int piece = static_cast<int>((((quarter - first) % 8) + 8) % 8);
    const Timecode label = label_of((quarter - piece) / 4, rate);
    const int spelled = std::array{label.frames, label.seconds, label.minutes, hours_byte(label, rate)}[piece / 2];
    return {0xf1, byte((piece << 4) | (piece % 2 == 0 ? spelled & 15 : spelled >> 4))};
}

std::vector<std::uint8_t> full_frame(const Timecode& label, TimecodeRate rate) {
    return {0xf0,
            0x7f,
            0x7f,
            1,
            1,
            byte(hours_byte(label, rate)),
            byte(label.minutes),
            byte(label.seconds),
            byte(label.frames),
            0xf7};
}

} // namespace ghost::cli::bench

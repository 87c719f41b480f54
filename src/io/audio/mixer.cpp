#include "io/audio/mixer.hpp"

#include <utility>

namespace ghost::audio {
namespace {

constexpr double slowest = 0.5; ///< Beyond these speeds the show is being shuttled, and is silent.
constexpr double fastest = 2;
constexpr double most_astray = 0.03 * sample_rate; ///< Further off than this, the sound jumps.

/// The change of speed that takes out an error, given in samples, in about a second. It is five cents at most.
double correction(double error) { return std::clamp(error / sample_rate, -0.003, 0.003); }

/// Where a gain has got to after `count` samples, with a time constant of 10 ms.
Stereo approach(Stereo gain, Stereo target, std::size_t count) {
    const Stereo gap = (gain - target) * std::exp(static_cast<float>(count) / (-0.01F * sample_rate));
    return std::abs(gap.left) + std::abs(gap.right) < 1e-4F ? target : target + gap;
}

Ramp between(Stereo from, Stereo to, std::size_t count) {
    return {from, (to - from) * (1 / static_cast<float>(count))};
}

double samples_between(Clock::time_point from, Clock::time_point to) {
    return milliseconds(to - from) * (sample_rate / 1000.0);
}

} // namespace

void Mixer::send(const Transport& transport, std::span<const Part> parts) {
    scores_[back_].transport = transport;
    scores_[back_].parts.assign(parts.begin(), parts.end());
    back_ = middle_.exchange(back_ | fresh) & ~fresh;
}

void Mixer::start(int channels) {
    if (!sinc_) {
        sinc_ = std::make_unique<Sinc>();
    }
    channels_ = channels;
    clock_ = {};
    played_ = 0;
    running_ = false;
    mixed_ = {};
    filled_ = 2 * sinc_->reach();
    place_ = sinc_->reach();
}

void Mixer::process(std::span<float> samples, Clock::time_point now) {
    if ((middle_ & fresh) != 0) {
        front_ = middle_.exchange(front_) & ~fresh;
    }
    const Score& score = scores_[front_];
    const std::int64_t end = played_ + (std::ssize(samples) / channels_);
    // The device asks for what tops its buffer up, so the last of these samples is heard one buffer from now.
    const Clock::time_point origin = clock_.observe(end, now);
    for (float* to = samples.data(); played_ < end;) {
        std::array<Stereo, block> room;
        const std::span out = std::span(room).first(std::min<std::int64_t>(block, end - played_));
        steer(score.transport, origin + duration_of(played_ + buffer()));
        play_files(out);
        for (const Part& part : score.parts) {
            if (part.voice->input) { // Far enough back for the input's own callback to be late.
                add_input(part, out, origin + duration_of(played_ - std::max(buffer(), 1024)));
            }
        }
        for (const Stereo sample : out) {
            to[0] = std::clamp(sample.left, -1.0F, 1.0F);
            to[1] = std::clamp(sample.right, -1.0F, 1.0F);
            to += channels_;
        }
        played_ += std::ssize(out);
    }
}

void Mixer::steer(const Transport& transport, Clock::time_point heard) {
    const bool was_running = std::exchange(running_, transport.speed >= slowest && transport.speed <= fastest);
    if (!running_) {
        return;
    }
    double error = (transport.seconds * sample_rate) + (samples_between(transport.time, heard) * transport.speed) -
                   (static_cast<double>(shift_ + count_ - filled_) + place_);
    const bool settling = played_ < sample_rate / 4; // The first callbacks come in a burst.
    if (!was_running || std::abs(error) > (settling ? most_astray / 15 : most_astray)) {
        shift_ += std::llround(error);
        error = 0;
    }
    step_ = transport.speed + correction(error);
}

void Mixer::play_files(std::span<Stereo> out) {
    const int reach = sinc_->reach();
    const int passed = static_cast<int>(place_) - reach;
    std::shift_left(mixed_.begin(), mixed_.begin() + filled_, passed);
    filled_ -= passed;
    place_ -= passed;
    while (filled_ <= place_ + (step_ * static_cast<double>(out.size())) + reach) {
        mix_block();
    }
    for (Stereo& sample : out) {
        sample = sinc_->at(mixed_.data(), place_);
        place_ += step_;
    }
}

void Mixer::mix_block() {
    const std::span out = std::span(mixed_).subspan(filled_, block);
    std::ranges::fill(out, Stereo{});
    for (const Part& part : scores_[front_].parts) {
        if (part.voice->stream) {
            mix_file(part, out);
        }
    }
    filled_ += block;
    count_ += block;
}

void Mixer::mix_file(const Part& part, std::span<Stereo> out) const {
    Voice& voice = *part.voice;
    Placement wanted = part.placement;
    wanted.begin -= shift_;
    if (std::exchange(voice.begin, part.placement.begin) != part.placement.begin) {
        const std::int64_t late = count_ - wanted.begin;
        voice.lag = part.cued && running_ && late > 0 && late < buffer() + (sample_rate / 4) ? late : 0;
    }
    wanted.begin += voice.lag;
    const auto add = [&](Stereo from, Stereo to) {
        if (from != Stereo{} || to != Stereo{}) {
            voice.stream->add_to(out, voice.placement, count_, between(from, to, block));
        }
        voice.gain = to;
    };
    const bool jumps = wanted != voice.placement;
    if (jumps) {
        add(voice.gain, {});
        voice.placement = wanted;
    }
    if (running_) {
        voice.stream->hear(wanted, count_);
    }
    const Stereo target = running_ ? part.gain : Stereo{};
    // Looking a block further leaves time to fade out, should the disk fall behind.
    if (!voice.stream->holds(wanted, count_, std::int64_t{2} * block) || (count_ < wanted.begin && wanted.skip != 0)) {
        add(voice.gain, {});
    } else if (count_ <= wanted.begin && wanted.skip == 0) { // A file's own attack needs no fade.
        add(target, target);
    } else {
        add(voice.gain, jumps ? target : approach(voice.gain, target, block));
    }
}

void Mixer::add_input(const Part& part, std::span<Stereo> out, Clock::time_point captured) {
    Voice& voice = *part.voice;
    const CaptureRing& ring = *voice.input;
    const double error = samples_between(ring.time_of(0), captured) - voice.place;
    const auto first = static_cast<std::int64_t>(voice.place) - sinc_->reach();
    const std::span samples = std::span(captured_).first(out.size() + (std::size_t{2} * sinc_->reach()) + 3);
    const std::int64_t count = ring.count();
    if (std::abs(error) > most_astray / 3 || first + std::ssize(samples) > count ||
        first < std::max(ring.opened_at(), count - CaptureRing::reach)) {
        voice.place += error + static_cast<double>(out.size());
        voice.gain = {};
        return;
    }
    for (std::int64_t index = first; Stereo& sample : samples) {
        sample = {ring.sample(index, part.channels[0]), ring.sample(index, part.channels[1])};
        ++index;
    }
    const Stereo last = approach(voice.gain, part.gain, out.size());
    Ramp ramp = between(std::exchange(voice.gain, last), last, out.size());
    for (Stereo& sample : out) {
        sample = sample + (sinc_->at(samples.data(), voice.place - static_cast<double>(first)) * ramp.gain);
        ramp.gain = ramp.gain + ramp.slope;
        voice.place += 1 + correction(error);
    }
}

} // namespace ghost::audio

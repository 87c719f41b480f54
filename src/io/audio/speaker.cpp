#include "io/audio/speaker.hpp"

namespace ghost::audio {

void Speaker::play(const Transport& transport, std::span<const Term> terms) {
    const Clock::time_point now = Clock::now();
    for (std::size_t index = parts_.size(); index-- > 0;) {
        parts_[index].gain = {};
        if (now - named_at_[index] > duration_of(mixer_->buffer() + (sample_rate / 4))) {
            parts_.erase(parts_.begin() + static_cast<std::ptrdiff_t>(index));
            named_at_.erase(named_at_.begin() + static_cast<std::ptrdiff_t>(index));
        }
    }
    for (const Term& term : terms) {
        const Part& part = term.source->part;
        if (!part.voice) {
            continue;
        }
        const auto index = std::ranges::lower_bound(parts_, part.voice, {}, &Part::voice) - parts_.begin();
        if (index == std::ssize(parts_) || parts_[index].voice != part.voice) {
            parts_.emplace(parts_.begin() + index);
            named_at_.emplace(named_at_.begin() + index);
        }
        const Stereo gain = parts_[index].gain + term.gain;
        parts_[index] = part;
        parts_[index].gain = gain;
        named_at_[index] = now;
    }
    mixer_->send(transport, parts_);
}

} // namespace ghost::audio

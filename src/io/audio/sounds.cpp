#include "io/audio/sounds.hpp"

#include "base/hash.hpp"

#include <utility>

namespace ghost::audio {

Sound::Sound(Sounds& sounds, std::uint64_t key, bool audible)
    : mix(sounds.fft_), sounds_(sounds), key_(key), audible_(audible), wire_(sounds.sounds_.add(this)) {}

Sound::~Sound() { sounds_.sounds_.erase(wire_); }

Wire Sound::renew() {
    mix.forget();
    sounds_.sounds_.erase(wire_);
    return wire_ = sounds_.sounds_.add(this);
}

void Sounds::set_output(const std::string& device, double latency, double delay) {
    const auto buffer = static_cast<int>(samples_in(latency));
    delay_ = from_seconds(delay);
    if (device != device_ || buffer != buffer_) {
        device_ = device;
        buffer_ = buffer;
        speaker_.reset();
    }
}

void Sounds::for_each_stream(auto&& visit) const {
    sounds_.for_each([&](Wire, const Sound* sound) {
        for (const Term& term : sound->mix.terms) {
            if (const auto& voice = term.source->part.voice; voice && voice->stream) {
                visit(*voice->stream);
            }
        }
    });
}

bool Sounds::pending() const {
    bool any = false;
    for_each_stream([&](const Stream& stream) { any |= !stream.is_settled(); });
    return any;
}

bool Sounds::settle() {
    bool again = false;
    for_each_stream([&](Stream& stream) { again |= stream.settle(); });
    return again;
}

bool Sounds::list_audible(std::vector<Term>& terms) const {
    bool any = false;
    terms.clear();
    sounds_.for_each([&](Wire, const Sound* sound) {
        if (sound->audible_) {
            any = true;
            terms.append_range(sound->mix.terms);
        }
    });
    return any;
}

void Sounds::play(bool playing) {
    if (!playing) {
        transport_.speed = 0;
    }
    const bool any = list_audible(audible_);
    if (any && playing && !speaker_) {
        speaker_.emplace(device_, buffer_, wake_);
    }
    if (speaker_) {
        speaker_->play({transport_.seconds, transport_.time + delay_, transport_.speed}, audible_);
        if (!any && (!playing || speaker_->is_idle())) {
            speaker_.reset();
        }
    }
}

const Port* Sounds::port_of(const Sound& sound) const {
    return sound.audible_ && speaker_ ? &speaker_->port() : sound.port.get();
}

void Sounds::for_each_problem(const std::function<void(std::uint64_t, std::string)>& visit) const {
    sounds_.for_each([&](Wire, const Sound* sound) {
        const Port* port = port_of(*sound);
        if (std::string problem = port == nullptr || !sound->problem.empty() ? sound->problem : port->problem();
            !problem.empty()) {
            visit(sound->key_, std::move(problem));
        }
    });
}

std::uint64_t Sounds::problems_version() const {
    std::uint64_t version = 0;
    sounds_.for_each([&](Wire, const Sound* sound) {
        if (!sound->problem.empty()) {
            version += hash(sound->problem, sound->key_);
        }
        if (const Port* port = port_of(*sound); port != nullptr && port->state() > Port::State::open) {
            version += hash(port->device(), sound->key_ + std::to_underlying(port->state()));
        }
    });
    return version;
}

Mix& Sounds::find(Wire wire) {
    Sound* const* sound = sounds_.find(wire);
    Mix& mix = sound == nullptr ? silence_ : (*sound)->mix;
    mix.asked_for = true;
    return mix;
}

} // namespace ghost::audio

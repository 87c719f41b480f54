#include "control/mouth.hpp"

#include "control/service.hpp"
#include "io/midi/status.hpp"

#include <utility>

namespace ghost::control {

namespace midi = io::midi;

Mouth::~Mouth() {
    end_notes();
    if (listed_) {
        std::erase(service_.speaking_, this);
    }
}

void Mouth::begin(bool held, Event::Kind kind, std::string_view name, int udp_port) {
    muted_ = held || !service_.is_live();
    if (muted_) {
        return;
    }
    if (name.empty()) {
        end_notes();
        muted_ = true;
        return;
    }
    if (!claim_.is(name, udp_port)) {
        end_notes();
        claim_.set(kind, name, udp_port);
    }
    said_.clear();
    if (!std::exchange(listed_, true)) {
        service_.speaking_.push_back(this);
    }
}

void Mouth::say_midi(std::span<const std::uint8_t> bytes) {
    if (!muted_) {
        Event event = midi_event({}, bytes);
        event.topic = claim_.topic();
        said_.add(event);
    }
}

void Mouth::say_osc(std::string_view address, std::span<const double> numbers, std::string_view text) {
    if (!muted_) {
        said_.add({Event::Kind::osc, claim_.topic(), address, numbers, text});
    }
}

void Mouth::flush() {
    said_.for_each([this](const Event& event, std::uint32_t) {
        if (const std::span bytes = event.midi(); event.kind == Event::Kind::midi && bytes[0] < midi::note_pressure) {
            sounding_[((midi::channel(bytes[0]) - 1) * 128) + bytes[1]] = midi::starts_note(bytes);
        }
    });
    service_.outgoing().add(said_);
    said_.clear();
    listed_ = false;
}

void Mouth::end_notes() {
    said_.clear();
    muted_ = false;
    for (int note = 0; sounding_.any(); ++note) {
        if (sounding_[note]) {
            say_midi(std::array{midi::status(midi::note_off, (note / 128) + 1), static_cast<std::uint8_t>(note % 128),
                                std::uint8_t{0}});
            sounding_[note] = false;
        }
    }
    service_.outgoing().add(said_);
}

} // namespace ghost::control

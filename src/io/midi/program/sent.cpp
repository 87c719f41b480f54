#include "io/midi/program/sent.hpp"

#include "io/midi/status.hpp"

namespace ghost::io {

void SentMidi::add(std::span<const std::uint8_t> message) {
    if (!midi::is_voice(message)) {
        return;
    }
    const std::uint8_t kind = midi::kind(message[0]);
    if (kind <= midi::note_on && !midi::starts_note(message)) {
        last_.erase({midi::status(midi::note_on, midi::channel(message[0])), message[1]});
    } else if (kind == midi::note_on || kind == midi::controller) {
        last_[{message[0], message[1]}].assign_range(message);
    } else if (kind == midi::program || kind == midi::bend) {
        last_[{message[0], 0}].assign_range(message);
    }
}

std::vector<SentMidi::Message> SentMidi::settings() const {
    std::vector<Message> messages;
    for (const auto& [key, message] : last_) {
        if (midi::kind(key[0]) != midi::note_on) {
            messages.push_back(message);
        }
    }
    return messages;
}

std::vector<SentMidi::Message> SentMidi::endings() const {
    std::vector<Message> messages;
    for (const auto& [key, message] : last_) {
        if (midi::kind(key[0]) == midi::note_on) {
            messages.push_back({midi::status(midi::note_off, midi::channel(key[0])), key[1], 0});
        } else if (midi::kind(key[0]) == midi::controller && key[1] == midi::sustain && message[2] >= 64) {
            messages.push_back({key[0], key[1], 0});
        }
    }
    return messages;
}

} // namespace ghost::io

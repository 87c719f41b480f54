#include "control/midi_inputs.hpp"

#include "base/hash.hpp"
#include "io/midi/status.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::control {

void MidiInputs::claim(std::string_view name, int change) {
    const auto known = std::ranges::find(inputs_, name, &Input::name);
    (known != inputs_.end() ? *known : inputs_.emplace_back(std::string(name))).claims += change;
}

void MidiInputs::settle() {
    for (Input& input : inputs_) {
        if (input.claims == 0 && input.midi) {
            watch_(input.midi->descriptor(), false);
            bulletin_.set_ports(true, input.name, nullptr);
            closing_.add([midi = std::move(input.midi)] {});
        }
    }
    inputs_.remove_if([](const Input& input) { return input.claims == 0; });
    std::string problem;
    for (std::size_t count = 0; Input& input : inputs_) {
        if (++count > most_devices) {
            problem = fmt::format("the show names over {} MIDI inputs, and hears only that many", most_devices);
        } else if (!input.midi) {
            try {
                input.midi = std::make_unique<io::MidiInput>(input.name);
                watch_(input.midi->descriptor(), true);
            } catch (const std::exception& error) {
                problem = error.what();
            }
        }
    }
    bulletin_.set_problem(hash("MIDI inputs"), problem);
}

bool MidiInputs::is_first_to_match(const Input& input, std::string_view port) const {
    const auto first =
        std::ranges::find_if(inputs_, [&](const Input& each) { return io::port_matches(each.name, port); });
    return first != inputs_.end() && &*first == &input;
}

bool MidiInputs::read(Events& events) {
    constexpr int most_at_once = 64;
    bool any = false;
    for (Input& input : inputs_) {
        for (int count = 0; input.midi && count < most_at_once; ++count) {
            const std::optional<io::MidiMessage> message = input.midi->next();
            if (input.midi->ports() != input.ports) {
                note_ports(input, events);
            }
            if (!message) {
                break;
            }
            any = true;
            if (io::midi::is_voice(message->bytes) && is_first_to_match(input, message->port)) {
                events.add(midi_event(message->port, message->bytes));
            }
        }
    }
    return any;
}

void MidiInputs::note_ports(Input& input, Events& events) {
    const io::MidiPorts& ports = input.midi->ports();
    for (const std::string& port : input.ports.connected) {
        if (!std::ranges::contains(ports.connected, port) && is_first_to_match(input, port)) {
            events.add({Event::Kind::port, hash(port), port});
        }
    }
    input.ports = ports;
    bulletin_.set_ports(true, input.name, &ports);
}

} // namespace ghost::control

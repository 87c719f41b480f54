#pragma once

#include "base/jobs.hpp"
#include "control/bulletin.hpp"
#include "control/event.hpp"
#include "io/midi/midi.hpp"

#include <list>
#include <memory>

namespace ghost::control {

/// Different names of ports and hosts, in each direction.
constexpr std::size_t most_devices = 64;

/// The MIDI ports that nodes have asked for, each heard once however many names match it.
class MidiInputs {
public:
    /// `watch(descriptor, on)` is told of what to poll.
    MidiInputs(Bulletin& bulletin, std::function<void(int, bool)> watch)
        : bulletin_(bulletin), watch_(std::move(watch)) {}

    /// `change` is 1 or -1. It takes effect in `settle`.
    void claim(std::string_view name, int change);
    void settle();
    /// Adds some of what has come, and returns false if there was nothing.
    bool read(Events& events);

private:
    struct Input {
        std::string name;
        int claims = 0;
        std::unique_ptr<io::MidiInput> midi;
        io::MidiPorts ports;
    };

    bool is_first_to_match(const Input& input, std::string_view port) const;
    void note_ports(Input& input, Events& events);

    Bulletin& bulletin_;
    std::function<void(int, bool)> watch_;
    std::list<Input> inputs_; ///< The oldest first.
    Jobs closing_{1};
};

} // namespace ghost::control

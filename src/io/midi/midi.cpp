#include "io/midi/midi.hpp"

namespace ghost::io {

std::optional<MidiMessage> MidiInput::next() {
    return bridge_.next().transform(
        [](const MidiRecord& record) { return MidiMessage{record.time, record.bytes, record.port}; });
}

void MidiOutput::flush() {
    bridge_.outgoing().flush(bridge_.descriptor());
    while (bridge_.next()) {
    }
}

} // namespace ghost::io

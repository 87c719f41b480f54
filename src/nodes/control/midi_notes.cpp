#include "io/midi/status.hpp"
#include "nodes/control/family.hpp"

namespace ghost::nodes::controls {
namespace {

namespace midi = io::midi;

struct Note {
    std::uint8_t number;
    std::uint8_t channel;
    std::uint8_t velocity;
    std::uint8_t pressure;
    bool held;
    bool on; ///< This and the next are of this frame.
    bool off;

    /// One that starts and ends within a frame sounds for that frame.
    bool sounds() const { return held || on; }

    bool is_meant_by(std::span<const std::uint8_t> bytes) const {
        return bytes[1] == number && midi::channel(bytes[0]) == channel;
    }

    void hear(const Event& event) {
        const std::span bytes = event.midi();
        // The end of a note whose device is unplugged will never come.
        const bool silenced =
            event.kind == Event::Kind::port || (midi::ends_all_notes(bytes) && midi::channel(bytes[0]) == channel);
        if (!silenced && (midi::kind(bytes[0]) == midi::controller || !is_meant_by(bytes))) {
            return;
        }
        if (!silenced && midi::starts_note(bytes)) {
            velocity = bytes[2];
            held = on = true;
        } else if (!silenced && midi::kind(bytes[0]) == midi::note_pressure) {
            pressure = held ? bytes[2] : 0;
        } else {
            off = std::exchange(held, false) || off;
            pressure = 0;
        }
    }
};

bool starts_note(const Event& event) { return event.kind == Event::Kind::midi && midi::starts_note(event.midi()); }

/// Brings the node's state up to date: the notes that sound or have just ended, the oldest first.
std::span<Note> follow_notes(Context& context, Text port, int channel) {
    Listener& listener = hear_midi(context, port);
    const std::array topics{topic::midi(midi::note_on, channel), topic::midi_silence};
    listener.ear.tune(topics);
    std::span notes = context.states<Note>(context.state_bytes->size() / sizeof(Note));
    const auto ended = [channel](const Note& note) {
        return !note.held || (channel != 0 && std::cmp_not_equal(note.channel, channel));
    };
    notes = context.states<Note>(notes.size() - std::ranges::remove_if(notes, ended).size());
    for (Note& note : notes) {
        note.on = note.off = false;
    }
    for_each_midi(listener, port, topics[0], topics[1], [&](const Event& event) {
        const std::span bytes = event.midi();
        if (starts_note(event) &&
            std::ranges::none_of(notes, [&](const Note& note) { return note.is_meant_by(bytes); })) {
            notes = context.states<Note>(notes.size() + 1);
            notes.back() = {bytes[1], static_cast<std::uint8_t>(midi::channel(bytes[0]))};
        }
        std::ranges::for_each(notes, [&](Note& note) { note.hear(event); });
    });
    return notes;
}

} // namespace

void add_midi_notes(Registry& registry) {
    registry.add(node(
        "midi.note", "Keys or pads of a MIDI instrument. One element for each note.",
        {port_pin, channel_pin, integer("note", 60).limit(0, 127).doc("60 is middle C"), low_pin, high_pin},
        {number("out").doc("The velocity, from low to high, while the note is held; otherwise low"), boolean("gate"),
         trigger("on"), trigger("off"), number("velocity").doc("Of the last stroke, from 0 to 1"), number("pressure")},
        [](Context& context, Text port, Integer any_channel, In<Integer> numbers, In<double> lows, In<double> highs,
           Out<double> out, Out<bool> gate, Out<bool> on, Out<bool> off, Out<double> velocity, Out<double> pressure) {
            Listener& listener = hear_midi(context, port);
            const int channel = midi_channel(any_channel);
            const std::span notes = context.states<Note>(numbers.size());
            for (std::size_t index = 0; index < notes.size(); ++index) {
                Note& note = notes[index];
                const std::uint8_t number = seven_bits(numbers[index]);
                if (note.number != number || (channel != 0 && std::cmp_not_equal(note.channel, channel))) {
                    note = {number, static_cast<std::uint8_t>(channel), note.velocity};
                }
                note.on = note.off = false;
                listener.topics.push_back(topic::midi(midi::note_on, channel, number));
                for_each_midi(listener, port, listener.topics.back(), topic::midi_silence, [&](const Event& event) {
                    if (starts_note(event)) {
                        note.channel = static_cast<std::uint8_t>(midi::channel(event.midi()[0]));
                    }
                    note.hear(event);
                });
                out.push(Range{lows[index], highs[index]}.at(note.sounds() ? note.velocity / 127.0 : 0));
                gate.push(note.sounds());
                on.push(note.on);
                off.push(note.off);
                velocity.push(note.velocity / 127.0);
                pressure.push(note.pressure / 127.0);
            }
            listener.topics.push_back(topic::midi_silence);
            listener.ear.tune(listener.topics);
        }));
    registry.add(node("midi.notes", "All the MIDI notes that are held, as spreads, the oldest first.",
                      {port_pin, channel_pin},
                      {integer("notes"), number("velocities").doc("From 0 to 1"), number("pressures"),
                       integer("channels"), trigger("struck").doc("For each note, on its first frame"),
                       trigger("on").doc("Any note has begun"), trigger("off").doc("Any note has ended")},
                      [](Context& context, Text port, Integer channel, Out<Integer> numbers, Out<double> velocities,
                         Out<double> pressures, Out<Integer> channels, Out<bool> struck, Out<bool> on, Out<bool> off) {
                          const std::span notes = follow_notes(context, port, midi_channel(channel));
                          for (const Note& note : notes) {
                              if (note.sounds()) {
                                  numbers.push(note.number);
                                  velocities.push(note.velocity / 127.0);
                                  pressures.push(note.pressure / 127.0);
                                  channels.push(note.channel);
                                  struck.push(note.on);
                              }
                          }
                          on.push(std::ranges::any_of(notes, &Note::on));
                          off.push(std::ranges::any_of(notes, &Note::off));
                      }));
}

} // namespace ghost::nodes::controls

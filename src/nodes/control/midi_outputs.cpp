#include "base/hash.hpp"
#include "io/midi/status.hpp"
#include "nodes/control/family.hpp"

#include <cmath>

/// These remember in their state what they have sent, so that a new engine does not send it again.
namespace ghost::nodes::controls {
namespace {

namespace midi = io::midi;

constexpr Pin out_port_pin = string("port").doc("Any part of the port's name. Nothing is sent while it is empty");
constexpr Pin out_channel_pin = integer("channel", 1).limit(1, 16);

/// One call of a node that sends on one channel.
class Voice {
public:
    Voice(const Context& context, Text port, Integer channel)
        : speaker_(context.local<Speaker>(context)), channel_(midi_channel(channel, 1)), target_(hash(port, channel_)) {
        speaker_.mouth.begin(context.held, Event::Kind::reach_midi, port);
    }

    Speaker& speaker() const { return speaker_; }
    int channel() const { return channel_; }
    std::uint64_t target() const { return target_; }
    bool spoke() const { return spoke_; }

    void say(std::uint8_t kind, Integer first, Integer second = 0, int channel = 0) {
        const std::array bytes{midi::status(kind, channel != 0 ? channel : channel_), seven_bits(first),
                               seven_bits(second)};
        speaker_.mouth.say_midi(std::span(bytes).first(midi::length(kind)));
        spoke_ = true;
    }

private:
    Speaker& speaker_;
    int channel_;
    std::uint64_t target_;
    bool spoke_ = false;
};

/// What a control on the device shows, as far as we know.
struct Shown {
    std::uint64_t target;
    double touched;     ///< Seconds for which a hand is still taken to be on it.
    std::int32_t value; ///< -1 if unknown.
    std::int32_t sent;  ///< The last that we sent, which the device may echo.
    std::int64_t sends; ///< So that the node runs again, to end its trigger.

    void aim(std::uint64_t at) { *this = at == target ? *this : Shown{at, 0, -1, -1, sends}; }

    void heard(int from_device) {
        constexpr double hand_seconds = 0.25;
        touched = from_device == sent ? touched : hand_seconds;
        value = from_device;
    }

    /// Whether to send it. A fader is never pushed against the hand, nor told where it already is.
    bool should_send(int wanted, double delta) {
        touched = std::max(touched - delta, 0.0);
        if (touched > 0 || wanted == value) {
            return false;
        }
        value = sent = wanted;
        ++sends;
        return true;
    }
};

int steps(double x, Range range, int top) { return static_cast<int>(std::lround(range.position_of(x) * top)); }

bool send_controllers(Context& context, Text port, Integer channel, In<Integer> numbers, In<double> xs, Range range,
                      bool fine) {
    Voice voice(context, port, channel);
    auto& topics = voice.speaker().topics;
    topics.clear();
    const std::span controls = context.states<Shown>(numbers.size());
    for (std::size_t index = 0; index < controls.size(); ++index) {
        Shown& shown = controls[index];
        const std::uint8_t number = seven_bits(numbers[index]);
        const bool paired = fine && number < midi::fine_offset;
        shown.aim(voice.target() + (number * std::uint64_t{2}) + (paired ? 1 : 0));
        topics.push_back(topic::midi(midi::controller, voice.channel(), number));
        for_each_midi(voice.speaker(), port, topics.back(), 0, [&](const Event& event) {
            if (const std::span bytes = event.midi(); bytes[1] == number) {
                // A high half that is as we sent it is taken for the start of an echo.
                shown.heard(!paired ? bytes[2] : (bytes[2] == shown.sent >> 7 ? shown.sent : bytes[2] * 128));
            } else if (paired) {
                shown.heard((std::max(shown.value, 0) & ~127) + bytes[2]);
            }
        });
        if (shown.should_send(steps(xs[index], range, paired ? 16383 : 127), context.frame->delta)) {
            voice.say(midi::controller, number, paired ? shown.value >> 7 : shown.value);
            if (paired) {
                voice.say(midi::controller, number + midi::fine_offset, shown.value & 127);
            }
        }
    }
    voice.speaker().ear.tune(topics);
    return voice.spoke();
}

struct Chord {
    std::uint64_t target;
    std::int32_t channel;
    std::int32_t sends;
    std::array<bool, 128> on;
};

bool send_notes(Context& context, Text port, Integer channel, In<Integer> notes, In<bool> gates, In<double> velocities,
                In<bool> strikes) {
    Voice voice(context, port, channel);
    auto& chord = context.state<Chord>();
    std::array<std::uint8_t, 128> wanted{};
    std::array<bool, 128> again{};
    const bool any = notes.size() != 0 && gates.size() != 0 && velocities.size() != 0 && strikes.size() != 0;
    for (std::size_t index = 0; any && index < notes.size(); ++index) {
        if (gates[index] || strikes[index]) {
            const std::uint8_t note = seven_bits(notes[index]);
            wanted[note] = seven_bits(std::max(steps(velocities[index], {0, 1}, 127), 1));
            again[note] = again[note] || strikes[index];
        }
    }
    const bool moved = std::exchange(chord.target, voice.target()) != voice.target();
    for (int note = 0; note < 128; ++note) {
        if (chord.on[note] && (wanted[note] == 0 || again[note] || moved)) {
            voice.say(midi::note_off, note, 0, chord.channel);
            chord.on[note] = false;
        }
    }
    for (int note = 0; note < 128; ++note) {
        if (wanted[note] != 0 && !std::exchange(chord.on[note], true)) {
            voice.say(midi::note_on, note, wanted[note]);
        }
    }
    chord.channel = voice.channel();
    chord.sends = (chord.sends + (voice.spoke() ? 1 : 0)) % 2;
    return voice.spoke();
}

} // namespace

void add_midi_outputs(Registry& registry) {
    registry.add(node(
        "midi.cc_out", "Sends MIDI controllers when they change, as to lights and motor faders.",
        {out_port_pin, out_channel_pin, integer("number", 1).limit(0, 127), number("x"),
         number("low").doc("The x that sends 0"), number("high", 1).doc("The x that sends the top"),
         boolean("fine").doc("14 bits, for a number below 32")},
        {trigger("sent")},
        [](Context& context, Text port, Integer channel, In<Integer> numbers, In<double> xs, double low, double high,
           bool fine) { return send_controllers(context, port, channel, numbers, xs, {low, high}, fine); }));
    registry.add(
        node("midi.note_out", "Plays MIDI notes, each while its gate is true.",
             {out_port_pin, out_channel_pin, integer("note", 60).limit(0, 127).may_be_empty(),
              boolean("gate").may_be_empty(), number("velocity", 0.8).range(0, 1).may_be_empty(),
              trigger("strike").may_be_empty().doc("Starts the note again; with no gate, it lasts one frame")},
             {trigger("sent")},
             [](Context& context, Text port, Integer channel, In<Integer> notes, In<bool> gates, In<double> velocities,
                In<bool> strikes) { return send_notes(context, port, channel, notes, gates, velocities, strikes); }));
    registry.add(
        node("midi.bend_out", "Sends MIDI pitch bend when it changes, as to the faders of a Mackie surface.",
             {out_port_pin, out_channel_pin, number("x"), number("low", -1), number("high", 1)}, {trigger("sent")},
             [](Context& context, Shown& shown, Text port, Integer channel, double x, double low, double high) {
                 Voice voice(context, port, channel);
                 const Topic heard = topic::midi(midi::bend, voice.channel());
                 voice.speaker().ear.tune({&heard, 1});
                 shown.aim(voice.target());
                 for_each_midi(voice.speaker(), port, heard, 0,
                               [&](const Event& event) { shown.heard(event.midi()[1] + (event.midi()[2] * 128)); });
                 const double half = Range{low, high}.position_of(x) - 0.5;
                 const auto bend = static_cast<int>(8192 + std::lround(half * (half < 0 ? 16384 : 16382)));
                 if (shown.should_send(bend, context.frame->delta)) {
                     voice.say(midi::bend, bend & 127, bend >> 7);
                 }
                 return voice.spoke();
             }));
    registry.add(node(
        "midi.program_out", "Sends a MIDI program change when the program changes.",
        {out_port_pin, out_channel_pin, integer("program").limit(0, 127), trigger("send").doc("Sends it again")},
        {trigger("sent")}, [](Context& context, Shown& shown, Text port, Integer channel, Integer program, bool send) {
            Voice voice(context, port, channel);
            shown.aim(voice.target());
            shown.value = send ? -1 : shown.value;
            if (shown.should_send(seven_bits(program), 0)) {
                voice.say(midi::program, program);
            }
            return voice.spoke();
        }));
}

} // namespace ghost::nodes::controls

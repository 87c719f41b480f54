#include "base/hash.hpp"
#include "io/midi/status.hpp"
#include "nodes/control/family.hpp"

#include <cmath>

namespace ghost::nodes::controls {
namespace {

namespace midi = io::midi;

enum class Mode : std::uint8_t { absolute, fine, relative, relative_offset, relative_sign };
constexpr auto mode_names =
    std::to_array<std::string_view>({"absolute", "14bit", "relative", "relative_offset", "relative_sign"});

/// A value that a control and the `value` pin both set.
struct Dial {
    Given given;
    double position;     ///< From 0 to 1.
    std::uint64_t moved; ///< The control has set it since the pin did.

    /// Returns whether the pin has changed.
    bool follow(double value, Range range) {
        const bool changed = given.change(value);
        moved = changed ? 0 : moved;
        position = moved != 0 ? position : range.position_of(value);
        return changed;
    }
    void move(double to) {
        position = to;
        moved = 1;
    }
    double out(double value, Range range) const { return moved != 0 ? range.at(position) : value; }
};

/// One controller.
struct Fader {
    Dial dial;
    std::uint64_t source; ///< Its port, channel and number.
    double hand;          ///< Where the control itself stands, if `known`.
    double waited;        ///< Seconds, for the low half.
    std::uint8_t coarse;  ///< The high half, if `has_coarse`.
    bool has_coarse;
    bool waiting;
    bool known;
    bool engaged;
    bool received; ///< This and the next are of this frame.
    bool pressed;
    bool unused;

    void forget_hand() { has_coarse = waiting = known = engaged = false; }

    void move_hand(double to, bool takeover) {
        constexpr double near = 1.5 / 127;
        const double from = known ? hand : to;
        engaged = engaged || !takeover ||
                  (dial.position >= std::min(from, to) - near && dial.position <= std::max(from, to) + near);
        pressed = pressed || (to >= 0.5 && (!known || hand < 0.5 || hand == to));
        received = known = true;
        hand = to;
        if (engaged) {
            dial.move(to);
        }
    }

    /// A high half counts by itself only once it is clear that no low half follows.
    void take_half(bool high, std::uint8_t bits, bool takeover) {
        if (high ? waiting : has_coarse) {
            finish(high ? 0 : bits, takeover);
        }
        if (high) {
            coarse = bits;
            has_coarse = waiting = true;
        }
    }
    void finish(int low_bits, bool takeover) {
        waiting = false;
        waited = 0;
        move_hand(((coarse * 128) + low_bits) / 16383.0, takeover);
    }

    void turn(Mode mode, int bits, double step) {
        const int steps = mode == Mode::relative_offset ? bits - 64
                          : bits < 64                   ? bits
                                                        : (mode == Mode::relative ? bits - 128 : 64 - bits);
        dial.move(Range{0, 1}.position_of(dial.position + (steps * step)));
        received = engaged = true;
    }
};

void run_controllers(Context& context, Text port, Integer any_channel, In<Integer> numbers, In<double> lows,
                     In<double> highs, In<double> values, Mode mode, bool takeover, double step, Out<double> out,
                     Out<bool> received, Out<bool> pressed, Out<bool> engaged) {
    constexpr double longest_wait = 0.03; // Seconds. The halves are 1 ms apart on a cable, or one period of JACK.
    Listener& listener = hear_midi(context, port);
    const int channel = midi_channel(any_channel);
    const std::span faders = context.states<Fader>(numbers.size());
    for (std::size_t index = 0; index < faders.size(); ++index) {
        Fader& fader = faders[index];
        const std::uint8_t number = seven_bits(numbers[index]);
        const Range range{lows[index], highs[index]};
        const bool fine = mode == Mode::fine && number < midi::fine_offset;
        if (const std::uint64_t source = hash(port, (channel * 128) + number);
            std::exchange(fader.source, source) != source) {
            fader.forget_hand();
        }
        fader.engaged = !fader.dial.follow(values[index], range) && fader.engaged;
        fader.received = fader.pressed = false;
        fader.waited += fader.waiting ? context.frame->delta : 0;
        listener.topics.push_back(topic::midi(midi::controller, channel, number));
        for_each_midi(listener, port, listener.topics.back(), topic::midi_ports, [&](const Event& event) {
            const std::span bytes = event.midi();
            if (event.kind == Event::Kind::port) {
                fader.forget_hand();
            } else if (fine) {
                fader.take_half(bytes[1] == number, bytes[2], takeover);
            } else if (bytes[1] == number && mode >= Mode::relative) {
                fader.turn(mode, bytes[2], step);
            } else if (bytes[1] == number) {
                fader.move_hand(bytes[2] / 127.0, takeover);
            }
        });
        if (fader.waiting && fader.waited >= longest_wait) {
            fader.finish(0, takeover);
        }
        out.push(fader.dial.out(values[index], range));
        received.push(fader.received);
        pressed.push(fader.pressed);
        engaged.push(fader.engaged);
    }
    listener.topics.push_back(topic::midi_ports);
    listener.ear.tune(listener.topics);
}

/// For the messages of which a channel has one kind. `position(bytes)` is from 0 to 1.
template <std::uint8_t Kind, auto Position>
std::tuple<double, bool> run_dial(Context& context, Text port, Integer channel, Range range, double value) {
    Listener& listener = hear_midi(context, port);
    auto& dial = context.state<Dial>();
    const Topic heard = topic::midi(Kind, midi_channel(channel));
    listener.ear.tune({&heard, 1});
    dial.follow(value, range);
    bool received = false;
    for_each_midi(listener, port, heard, 0, [&](const Event& event) {
        dial.move(Position(event.midi()));
        received = true;
    });
    return {dial.out(value, range), received};
}

double first_byte(std::span<const std::uint8_t> bytes) { return bytes[1] / 127.0; }

/// The wheel's rest, 8192, is exactly the middle.
double bend_position(std::span<const std::uint8_t> bytes) {
    const int bend = bytes[1] + (bytes[2] * 128) - 8192;
    return 0.5 + (bend / (bend < 0 ? 16384.0 : 16382.0));
}

} // namespace

void add_midi_controllers(Registry& registry) {
    registry.add(node(
        "midi.cc", "MIDI controllers: faders, knobs, encoders and buttons. One element for each number.",
        {port_pin, channel_pin, integer("number", 1).limit(0, 127), low_pin, high_pin, value_pin,
         choice("mode", mode_names)
             .doc("14bit pairs a number below 32 with the one 32 higher. An encoder sends 1 and 127 (relative), 65 and "
                  "63 (relative_offset), or 1 and 65 (relative_sign)"),
         boolean("takeover").doc("The control has no effect until it reaches the output's value"),
         number("step", 1.0 / 127).range(0, 0.1).doc("The share of the range in one step of an encoder")},
        {number("out"), trigger("received"), trigger("pressed").doc("As a button: it went to 64 or above"),
         boolean("engaged").doc("The control has taken over")},
        [](Context& context, Text port, Integer channel, In<Integer> numbers, In<double> lows, In<double> highs,
           In<double> values, Mode mode, bool takeover, double step, Out<double> out, Out<bool> received,
           Out<bool> pressed, Out<bool> engaged) {
            run_controllers(context, port, channel, numbers, lows, highs, values, mode, takeover, step, out, received,
                            pressed, engaged);
        }));
    registry.add(node("midi.bend", "A MIDI pitch wheel, or a fader that sends pitch bend.",
                      {port_pin, channel_pin, number("low", -1).doc(low_pin.note), high_pin, value_pin},
                      {number("out"), trigger("received")},
                      [](Context& context, Text port, Integer channel, double low, double high, double value) {
                          return run_dial<midi::bend, bend_position>(context, port, channel, {low, high}, value);
                      }));
    registry.add(node("midi.pressure", "A MIDI channel's pressure (aftertouch).",
                      {port_pin, channel_pin, low_pin, high_pin, value_pin}, {number("out"), trigger("received")},
                      [](Context& context, Text port, Integer channel, double low, double high, double value) {
                          return run_dial<midi::pressure, first_byte>(context, port, channel, {low, high}, value);
                      }));
    registry.add(node("midi.program", "The last MIDI program change, from 0 to 127.",
                      {port_pin, channel_pin, value_pin}, {integer("out"), trigger("received")},
                      [](Context& context, Text port, Integer channel, double value) {
                          const auto [program, received] =
                              run_dial<midi::program, first_byte>(context, port, channel, {0, 127}, value);
                          return std::tuple(to_integer(std::round(program)), received);
                      }));
}

} // namespace ghost::nodes::controls

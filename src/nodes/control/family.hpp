#pragma once

#include "control/ear.hpp"
#include "control/mouth.hpp"
#include "graph/declare.hpp"

#include <algorithm>

/// What the files of this folder share. Every node here has a trigger, so PerfGuard never has it sit out a frame.
namespace ghost::nodes::controls {

using namespace graph;
using namespace graph::pin;
using control::Event;
using control::Topic;
namespace topic = control::topic;

void add_desk(Registry& registry);
void add_midi_controllers(Registry& registry);
void add_midi_notes(Registry& registry);
void add_midi_outputs(Registry& registry);
void add_osc(Registry& registry);

constexpr Pin port_pin = string("port").doc("Any part of the port's name. Empty for every port");
constexpr Pin channel_pin = integer("channel").limit(0, 16).doc("0 for any");
constexpr Pin low_pin = number("low").doc("What the bottom of the control gives");
constexpr Pin high_pin = number("high", 1).doc("What its top gives");
constexpr Pin value_pin = number("value").doc("Holds until the control moves, and again whenever it is changed");

/// The Local of a node that listens.
struct Listener {
    explicit Listener(const Context& context);

    control::Ear ear;
    std::vector<Topic> topics; ///< Scratch.
};

/// The Local of a node that sends.
struct Speaker : Listener {
    explicit Speaker(const Context& context);

    control::Mouth mouth;
    std::string text; ///< Scratch.
};

/// Has the ports that match opened, and returns the node's listener with no `topics`.
Listener& hear_midi(const Context& context, Text port);

bool is_from(const Event& event, Text port);

/// Calls `visit(event)` for this frame's events on either topic that come from a port that matches.
void for_each_midi(const Listener& listener, Text port, Topic first, Topic second, auto&& visit) {
    listener.ear.service().for_each(first, second, [&](const Event& event) {
        if (is_from(event, port)) {
            visit(event);
        }
    });
}

/// What comes by wire is kept to what MIDI has.
inline int midi_channel(Integer channel, int least = 0) {
    return static_cast<int>(std::clamp<Integer>(channel, least, 16));
}
inline std::uint8_t seven_bits(Integer number) {
    return static_cast<std::uint8_t>(std::clamp<Integer>(number, 0, 127));
}

struct Range {
    double low;
    double high;

    /// Exact at both ends, and for any position if the range is 0 to 1.
    double at(double position) const { return position == 1 ? high : low + (position * (high - low)); }
    /// The reverse, kept within 0 to 1.
    double position_of(double value) const {
        const double position = (value - low) / (high - low);
        return position > 0 ? std::min(position, 1.0) : 0;
    }
};

/// Part of the state of a node with a `value` pin.
struct Given {
    std::uint64_t bits;

    /// Whether the pin has changed. At first it counts as having been 0.
    bool change(double value) {
        const auto now = std::bit_cast<std::uint64_t>(value);
        return std::exchange(bits, now) != now;
    }
};

} // namespace ghost::nodes::controls

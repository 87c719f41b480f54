#pragma once

#include "control/service.hpp"
#include "graph/setback.hpp"
#include "nodes/perform/order.hpp"
#include "nodes/services.hpp"
#include "nodes/values/scalar.hpp"
#include "nodes/values/unit.hpp"

/// What the files of this folder share.
namespace ghost::nodes::perform {

using namespace graph;
using namespace graph::pin;
using values::saturate;
using values::time_slack;
using values::Unit;
using values::units;

void add_cue_followers(Registry& registry);
void add_cue_list(Registry& registry);
void add_date(Registry& registry);
void add_deck(Registry& registry);
void add_machine(Registry& registry);
void add_schedule(Registry& registry);
void add_snapshots(Registry& registry);
void add_timeline(Registry& registry);

/// Reads the table of time zones, which takes too long for a frame.
void load_zones();

/// As `node`, for a function that takes no Out and returns nothing: it calls `give`, and so may throw a Setback
/// afterwards. An output is single unless it is marked `may_be_empty`.
NodeType performer(std::string_view name, std::string_view doc, Pins inputs, Pins outputs, auto function) {
    NodeType type = node(name, doc, inputs, {}, function);
    for (Pin pin : outputs) {
        pin.single = !std::exchange(pin.takes_empty, false);
        type.outputs.push_back(pin);
    }
    return type;
}

/// Puts one element on each output from `first` on.
template <typename... T>
void give(const Context& context, std::size_t first, const T&... elements) {
    (Out<T>(context.outputs[first++]).push(elements), ...);
}

/// Makes an output `count` booleans, of which only the one at `index` is true, if that is one of them.
void give_one_of(Spread& output, std::size_t count, Integer index);

/// Calls `visit(order)` for each order that the node has on this frame, oldest first.
void for_each_order(const Context& context, auto&& visit) {
    if (context.services == nullptr) {
        return;
    }
    context.services->control->for_each(context.key, 0, [&](const control::Event& event) {
        if (event.kind == control::Event::Kind::stream && event.numbers.size() == 3) {
            visit(Order{static_cast<Order::Verb>(to_integer(event.numbers[0])), event.numbers[1], event.numbers[2]});
        }
    });
}

/// Part of a state: what a pin last held.
struct Watch {
    std::uint64_t bits;

    /// Whether the pin has changed. At first it counts as having been 0.
    bool change(double value) {
        const auto now = std::bit_cast<std::uint64_t>(value);
        return std::exchange(bits, now) != now;
    }
};

/// Part of a state. The time between frames is cut short after a stall, so that simulations do not catch up; this does.
struct Stopwatch {
    double position;
    std::uint64_t locates; ///< From 1.

    /// The time since it was last called, which must have been on the frame before.
    Delta lap(const Frame& frame) {
        constexpr double jitter = 0.05;
        const double moved = frame.seconds - std::exchange(position, frame.seconds);
        const bool joined =
            std::exchange(locates, frame.locates + std::uint64_t{1}) == frame.locates + std::uint64_t{1};
        return {joined && moved > frame.delta + jitter ? moved : frame.delta, frame.beat_delta};
    }
};

/// Throws a Setback unless there is a value for each key, or one for all.
void check_keys(std::size_t keys, std::size_t values);

/// The last of some triggers that fires, or -1.
inline Integer last_fired(In<bool> triggers) {
    const double* words = triggers.view().words;
    Integer last = std::ssize(triggers) - 1;
    while (last >= 0 && words[last] == 0) {
        --last;
    }
    return last;
}

inline Text name_of(In<Text> names, Integer index) {
    return index >= 0 && index < std::ssize(names) ? names[index] : Text();
}

/// The way from one value to the next. Only timelines have the last two.
enum class Curve : std::uint8_t { linear, smooth, step, in, out, spline, bezier };
constexpr auto timeline_curves =
    std::to_array<std::string_view>({"linear", "smooth", "step", "in", "out", "spline", "bezier"});
constexpr std::span curves = std::span(timeline_curves).first(5);

/// How far the value has gone when `share` of the time has.
double ease(Curve curve, double share);
void mix(std::span<double> to, const double* a, const double* b, double share);

} // namespace ghost::nodes::perform

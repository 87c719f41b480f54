#include "nodes/values/dice.hpp"
#include "nodes/values/sine.hpp"
#include "nodes/values/unit.hpp"

namespace ghost::nodes::values {
namespace {

enum class Shape : std::uint8_t { sine, triangle, saw, ramp_down, square, random, wander };
constexpr auto shapes =
    std::to_array<std::string_view>({"sine", "triangle", "saw", "ramp_down", "square", "random", "wander"});

constexpr Pin reset_pin = trigger("reset").doc("Starts a cycle now.");
constexpr Pin locked_pin = boolean("locked").doc(
    "Keeps to the grid of seconds or beats when frequency changes. Otherwise it carries on from where it is.");

/// Counts cycles as a straight line over the show's time. The line starts through zero, so any frame can be the first,
/// and it pivots where the frequency changes.
struct Oscillator {
    double time; ///< With `cycles`, a point on the line.
    double cycles;
    double frequency;
    std::uint32_t in_beats;
    std::uint16_t started;
    std::uint16_t was_locked;

    double now(const Frame& frame) const { return in_beats != 0 ? frame.beat : frame.seconds; }
    double at(double when) const { return cycles + ((when - time) * frequency); }

    /// Returns the cycles so far.
    double follow(const Frame& frame, double wanted, Unit unit, bool locked, bool reset) {
        const double next = std::isfinite(wanted) ? wanted : frequency;
        const std::uint32_t beats = unit == Unit::beat ? 1 : 0;
        const bool changed = next != frequency || beats != in_beats;
        const bool onto_grid = locked && (was_locked == 0 || beats != in_beats); // Otherwise a reset's grid stays.
        const double reached = at(now(frame));
        frequency = next;
        in_beats = beats;
        if (onto_grid) {
            time = cycles = 0;
        } else if (changed && started != 0 && !locked) {
            pivot(frame, reached);
        }
        started = 1;
        was_locked = locked ? 1 : 0;
        if (reset || !std::isfinite(at(now(frame)))) {
            pivot(frame, 0);
        }
        return at(now(frame));
    }

    void pivot(const Frame& frame, double reached) {
        time = now(frame);
        cycles = reached;
    }
};

/// From 0 to 1.
double wave(Shape shape, double cycles, double width, double seed) {
    // A frame that is on an edge but for rounding belongs to the part that begins there.
    const double cycle = std::floor(cycles + time_slack);
    const double t = saturate(cycles - cycle);
    switch (shape) {
    case Shape::sine:
        return 0.5 + (0.5 * of_turns(t).sin);
    case Shape::triangle:
        return t < width ? t / width : (1 - t) / (1 - width);
    case Shape::saw:
        return t;
    case Shape::ramp_down:
        return 1 - t;
    case Shape::square:
        return t + time_slack < width ? 1 : 0;
    case Shape::random:
        return Dice(seed, cycle).unit();
    case Shape::wander:
        return mix(Dice(seed, cycle).unit(), Dice(seed, cycle + 1).unit(), smooth(t));
    }
    return 0;
}

struct Metronome {
    Oscillator oscillator;
    Lookout lookout;
};

std::tuple<bool, double> tick(Metronome& state, const Frame& frame, double frequency, Unit unit, double phase,
                              bool locked, bool reset) {
    Oscillator& oscillator = state.oscillator;
    const bool has_past = state.lookout.joined(frame, unit);
    const double shift = (std::isfinite(phase) ? phase : 0) + time_slack;
    const double last_count = std::floor(oscillator.at(state.lookout.before) + shift);
    const double count = std::floor(oscillator.follow(frame, frequency, unit, locked, reset) + shift);
    const double before = state.lookout.look(frame, unit);
    // A locked line may have jumped, so only its new course counts. A free one got here along its old course.
    const double from = has_past && !locked ? last_count : std::floor(oscillator.at(before) + shift);
    return {reset || count != from, count};
}

struct Timer {
    double seconds;
    std::uint64_t running;
};

std::tuple<double, bool, bool, double> run(Timer& timer, double delta, bool start, double duration, bool reset) {
    if (start || reset) {
        timer = {0, start ? 1U : 0U};
    } else if (timer.running != 0) {
        timer.seconds += delta;
    }
    const bool done = timer.running != 0 && !(timer.seconds + time_slack < duration);
    if (done) {
        timer = {Pin::unbounded, 0};
    }
    const bool over = std::isinf(timer.seconds);
    return {over ? 1 : saturate(timer.seconds / duration), timer.running != 0, done,
            over ? at_least_zero(duration) : timer.seconds};
}

} // namespace

void add_timing(Registry& registry) {
    registry.add(each(
        "time.lfo",
        "A repeating wave between low and high. It follows the show's time, and does not jump when frequency changes.",
        {choice("shape", shapes)
             .doc("sine starts midway and rising, saw and triangle at low, square at high. random "
                  "holds a new value for each cycle, and wander glides between those."),
         number("frequency", 1).range(0, 8).doc("Cycles for each second or beat. 0.25 a beat is one a bar."),
         choice("per", units),
         number("phase").range(0, 1).doc("Turns ahead. A spread of these makes a travelling wave."), number("low"),
         number("high", 1),
         number("width", 0.5).range(0, 1).doc("The share of a cycle for which square is high and triangle rises."),
         integer("seed").doc("For random and wander."), locked_pin, reset_pin},
        {number("out")},
        [](Oscillator& oscillator, const Frame& frame, Shape shape, double frequency, Unit unit, double phase,
           double low, double high, double width, double seed, bool locked, bool reset) {
            const double cycles = oscillator.follow(frame, frequency, unit, locked, reset) + phase;
            return mix(low, high, wave(shape, cycles, saturate(width), seed));
        }));
    constexpr Pin locked_by_default = boolean("locked", true).doc(locked_pin.note);
    registry.add(
        each("time.metronome", "Fires at a steady rate, from time 0 on, and at most once a frame.",
             {number("frequency", 1).range(0, 8).doc("Ticks for each beat or second. 0.25 a beat is one a bar."),
              choice("per", units, 1), number("phase").range(0, 1).doc("Turns ahead: 0.5 is the off-beat."),
              locked_by_default, reset_pin},
             {trigger("out"), integer("count").doc("The number of the latest tick, from 0.")},
             [](Metronome& state, const Frame& frame, double frequency, Unit unit, double phase, bool locked,
                bool reset) { return tick(state, frame, frequency, unit, phase, locked, reset); }));
    registry.add(
        each("time.pulse",
             "A flash on a grid of beats or seconds: 1 at each tick, falling to 0. It keeps its phase to the clock.",
             {number("frequency", 1).range(0, 8).doc("Flashes for each beat or second."), choice("per", units, 1),
              number("phase").range(0, 1).doc("Turns ahead: 0.5 is the off-beat."),
              number("length", 1).range(0, 1).doc("The share of a cycle that the fall takes."),
              number("curve", 2)
                  .range(0, 8)
                  .doc("0 is a gate, 1 falls in a straight line, and more falls fast and tails off.")},
             {number("out")},
             [](const Frame& frame, double frequency, Unit unit, double phase, double length, double curve) {
                 const double gone = wave(Shape::saw, (now(frame, unit) * frequency) + phase, 0, 0);
                 return gone + time_slack < length ? std::pow(1 - (gone / length), at_least_zero(curve)) : 0;
             }));
    registry.add(each(
        "time.timer", "On a trigger, runs from 0 to 1 over a duration and stays there. Wire it to an ease node.",
        {trigger("start").doc("Starts it, or starts it again."), number("duration", 1).range(0, 10).doc("Seconds."),
         trigger("reset").doc("Stops it at 0."), unit_pin},
        {number("out"), boolean("running"), trigger("done").doc("So it also delays a trigger."), number("seconds")},
        [](Timer& timer, Delta delta, bool start, double duration, bool reset, Unit unit) {
            return run(timer, elapsed(delta, unit), start, duration, reset);
        }));
}

} // namespace ghost::nodes::values

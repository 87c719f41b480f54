#include "nodes/values/scalar.hpp"
#include "nodes/values/unit.hpp"

namespace ghost::nodes::values {
namespace {

enum class Curve : std::uint8_t { linear, smooth, step };
constexpr auto curves = std::to_array<std::string_view>({"linear", "smooth", "step"});

constexpr Pin times_pin = number("times").doc("Seconds or beats of the show, in any order.");
constexpr Pin times_unit_pin = choice("unit", units);
constexpr Pin loop_pin = number("loop").range(0, 64).doc("It repeats after this long. With 0 it plays once.");

/// A moment among some times that may loop.
struct Moment {
    double lap = 0;
    double time;       ///< Within the lap.
    Integer last = -1; ///< The latest of the times that has come; of equal ones, the last written.
    Integer next = -1; ///< The earliest that has not.

    Moment(In<double> times, double when, double loop) : time(when) {
        if (loop > 0 && std::isfinite(loop)) {
            lap = std::floor((when + time_slack) / loop);
            time -= lap * loop;
        }
        for (Integer index = 0; index < std::ssize(times); ++index) {
            if (times[index] <= time + time_slack) {
                last = last < 0 || times[index] >= times[last] ? index : last;
            } else if (!std::isnan(times[index])) {
                next = next < 0 || times[index] < times[next] ? index : next;
            }
        }
    }

    /// `last`, or before the first time that one.
    Integer nearest() const { return std::max<Integer>(last < 0 ? next : last, 0); }
};

void keyframes(const Moment& moment, In<double> times, In<Any> values, In<Curve> ways, Out<Any> out) {
    const Integer key = moment.nearest();
    const View& view = values.view();
    if (moment.last < 0 || moment.next < 0 || ways[key] == Curve::step || view.text != nullptr) {
        out.push(values[key]);
        return;
    }
    const double share = saturate((moment.time - times[key]) / (times[moment.next] - times[key]));
    const double* from = view.element(values[key].index);
    const double* to = view.element(values[moment.next].index);
    double* words = out.spread().append();
    for (std::uint32_t word = 0; word < view.width; ++word) {
        words[word] = mix(from[word], to[word], ways[key] == Curve::smooth ? smooth(share) : share);
    }
}

bool passes_a_cue(const Moment& from, const Moment& to, In<double> times, double loop) {
    if (to.lap == from.lap) {
        return to.time > from.time && to.last != from.last;
    }
    return to.lap > from.lap && (to.last >= 0 || (from.next >= 0 && times[from.next] <= loop));
}

} // namespace

void add_timelines(Registry& registry) {
    registry.add(node(
        "time.keyframes",
        "A timeline: takes each of values at its time, and moves between them. Before the first and after the last it "
        "holds.",
        {times_pin, any("values").doc("One for each time: numbers, vectors, colours or strings."),
         choice("curve", curves)
             .doc("The way from each key to the next. Give step for whatever cannot be mixed; strings always step."),
         times_unit_pin, loop_pin},
        {any("out")},
        [](const Frame& frame, In<double> times, In<Any> values, In<Curve> ways, Unit unit, double loop, Out<Any> out) {
            keyframes(Moment(times, now(frame, unit), loop), times, values, ways, out);
        }));
    registry.add(node(
        "time.cues", "Fires as the show plays past each of some times. A locate fires none of those that it skips.",
        {times_pin, times_unit_pin, loop_pin},
        {trigger("out"),
         integer("index").doc("The latest cue, from 0; -1 before the first. It is right after a locate."),
         number("since").doc("Seconds or beats since that cue; below 0 before the first.")},
        [](Lookout& lookout, const Frame& frame, In<double> times, Unit unit, double loop) {
            const Moment here(times, now(frame, unit), loop);
            return std::tuple(passes_a_cue(Moment(times, lookout.look(frame, unit), loop), here, times, loop),
                              here.last, here.time - times[here.nearest()]);
        }));
}

} // namespace ghost::nodes::values

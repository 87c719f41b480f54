#include "nodes/values/scalar.hpp"
#include "nodes/values/unit.hpp"

namespace ghost::nodes::values {
namespace {

constexpr Pin seconds_pin(std::string_view name, double value, std::string_view doc) {
    return number(name, value).range(0, 5).doc(doc);
}

constexpr Pin attack_pin = seconds_pin("attack", 0, "Seconds to rise to 1, from wherever it is.");
constexpr Pin curve_pin =
    number("curve", 2).range(1, 8).doc("1 falls in a straight line; more falls fast and tails off.");

/// A rise to 1, a wait there, and a fall. Times are in the node's unit.
struct Course {
    double attack;
    double hold;
    double fall;
    double floor;
    double curve;
};

/// The level is a function of the time since the last event, so it is the same at any frame rate.
struct Envelope {
    double from;    ///< The level at that event.
    double seconds; ///< Since then.
    std::uint32_t moving;
    std::uint32_t gate;

    void restart(double level) { *this = {level, 0, 1, gate}; }

    /// Falls from `top` to `floor`, having begun `delay` seconds after the event.
    double falling(double top, double floor, double delay, double time, double curve) {
        if (moving == 0 || seconds + time_slack >= delay + at_least_zero(time)) {
            *this = {0, 0, 0, gate};
            return floor;
        }
        const double left = 1 - saturate((seconds - delay) / time);
        return mix(floor, top, curve > 0 ? std::pow(left, curve) : left);
    }

    double struck(const Course& course) {
        const double attack = at_least_zero(course.attack);
        if (moving != 0 && seconds < attack) {
            return mix(from, 1, seconds / attack);
        }
        return falling(1, course.floor, attack + at_least_zero(course.hold), course.fall, course.curve);
    }
};

double adsr(Envelope& envelope, double delta, bool gate, const Course& course, double release) {
    const auto level = [&] {
        return envelope.gate != 0 ? envelope.struck(course)
                                  : envelope.falling(envelope.from, 0, 0, release, course.curve);
    };
    envelope.seconds += delta;
    if (gate != (envelope.gate != 0)) {
        envelope.restart(level());
        envelope.gate = gate ? 1 : 0;
    }
    return level();
}

} // namespace

void add_envelope(Registry& registry) {
    registry.add(each(
        "envelope.adsr", "While gate is true, rises to 1 and falls to sustain. When it turns false, falls to 0.",
        {boolean("gate"), seconds_pin("attack", 0.05, attack_pin.note),
         seconds_pin("decay", 0.2, "Seconds to fall from 1 to sustain."), number("sustain", 0.7).range(0, 1),
         seconds_pin("release", 0.5, "Seconds to fall to 0, from wherever it is."), curve_pin, unit_pin},
        {number("out")},
        [](Envelope& envelope, Delta delta, bool gate, double attack, double decay, double sustain, double release,
           double curve, Unit unit) {
            return adsr(envelope, elapsed(delta, unit), gate, {attack, 0, decay, saturate(sustain), curve}, release);
        }));
    registry.add(each("envelope.attack_decay", "On each trigger, rises to 1 and falls back to 0: a flash on the beat.",
                      {trigger("trigger"), attack_pin, seconds_pin("hold", 0, "Seconds to stay at 1."),
                       seconds_pin("decay", 0.4, "Seconds to fall to 0."), curve_pin, unit_pin},
                      {number("out")},
                      [](Envelope& envelope, Delta delta, bool fired, double attack, double hold, double decay,
                         double curve, Unit unit) {
                          const Course course{attack, hold, decay, 0, curve};
                          envelope.seconds += elapsed(delta, unit);
                          if (fired) {
                              envelope.restart(envelope.struck(course));
                              return attack > 0 ? envelope.from : 1; // Even with no decay, one frame shows it.
                          }
                          return envelope.struck(course);
                      }));
}

} // namespace ghost::nodes::values

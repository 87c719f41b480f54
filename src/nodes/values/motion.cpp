#include "nodes/values/sine.hpp"
#include "nodes/values/unit.hpp"

namespace ghost::nodes::values {
namespace {

/// Something that chases its input.
struct Follower {
    double value;
    double velocity;
    std::uint64_t started;

    /// `move()` advances it by a frame. It starts on the target, waits while that is NaN or infinite, and lands on it
    /// exactly, so that the node can sleep.
    double chase(double target, auto move) {
        if (!std::isfinite(target)) {
            return value;
        }
        if (started != 0) {
            move();
        }
        const double near = 1e-9 * std::max(1.0, std::abs(target));
        const bool arrived = std::abs(value - target) <= near && std::abs(velocity) <= near;
        if (started == 0 || arrived || !std::isfinite(value + velocity)) {
            *this = {target, 0, 1};
        }
        return value;
    }
};

double damp(Follower& follower, double delta, double target, double time) {
    return follower.chase(target, [&] {
        const double left = time > 0 ? std::exp(-std::numbers::ln10 * delta / time) : 0;
        follower.value = target + ((follower.value - target) * left);
    });
}

/// The exact solution of x'' + 2ζωx' + ω²x = 0 over one frame.
void swing(Follower& follower, double delta, double target, double frequency, double damping) {
    const double omega = 2 * std::numbers::pi * at_least_zero(frequency);
    const double zeta = at_least_zero(damping);
    const double root = std::sqrt(std::abs((zeta - 1) * (zeta + 1)));
    const double rate = omega * root;
    // The decay times cos(rate t), and times sin(rate t) / rate; or their hyperbolic twins when it cannot swing.
    double even = 0;
    double odd = 0;
    if (zeta < 1) {
        const double decay = std::exp(-zeta * omega * delta);
        const Direction turn = of_radians(rate * delta);
        even = decay * turn.cos;
        odd = decay * (rate > 0 ? turn.sin / rate : delta);
    } else {
        const double slow = std::exp(-omega * delta / (zeta + root));
        const double gap = -std::expm1(-2 * rate * delta);
        even = slow * (1 - (gap / 2));
        odd = slow * (rate > 0 ? gap / (2 * rate) : delta);
    }
    const double x = follower.value - target;
    const double v = follower.velocity;
    follower.value = target + (x * even) + ((v + (zeta * omega * x)) * odd);
    follower.velocity = (v * even) - (omega * ((zeta * v) + (omega * x)) * odd);
}

struct Previous {
    double value;
    std::uint64_t started;
};

} // namespace

void add_motion(Registry& registry) {
    constexpr Pin target_pin = number("x").doc("It starts here. While x is NaN or infinite, it waits.");
    registry.add(each("motion.damper", "Follows x smoothly, fast at first and without overshooting.",
                      {target_pin, number("time", 0.3).range(0, 5).doc("Seconds to cover 90% of a jump."), unit_pin},
                      {number("out")}, [](Follower& follower, Delta delta, double x, double time, Unit unit) {
                          return damp(follower, elapsed(delta, unit), x, time);
                      }));
    registry.add(each("motion.follow", "A damper that rises and falls at different speeds, as a level meter does.",
                      {target_pin, number("rise", 0.02).range(0, 5).doc("Seconds to cover 90% of a jump up."),
                       number("fall", 0.5).range(0, 5).doc("Seconds to cover 90% of a jump down."), unit_pin},
                      {number("out")},
                      [](Follower& follower, Delta delta, double x, double rise, double fall, Unit unit) {
                          return damp(follower, elapsed(delta, unit), x, x > follower.value ? rise : fall);
                      }));
    registry.add(each("motion.slew", "Follows x in a straight line, no faster than a given speed.",
                      {target_pin, number("speed", 1).range(0, 10).doc("Units a second."), unit_pin}, {number("out")},
                      [](Follower& follower, Delta delta, double x, double speed, Unit unit) {
                          const double reach = at_least_zero(speed) * elapsed(delta, unit);
                          return follower.chase(
                              x, [&] { follower.value = clamp(x, follower.value - reach, follower.value + reach); });
                      }));
    registry.add(each(
        "motion.spring", "Follows x as a weight on a spring does, and overshoots if lightly damped.",
        {target_pin, number("frequency", 2).range(0, 10).doc("Swings a second. Higher is stiffer."),
         number("damping", 0.4).range(0, 2).doc("0 swings for ever, and 1 is the quickest with no overshoot."),
         unit_pin},
        {number("out")}, [](Follower& follower, Delta delta, double x, double frequency, double damping, Unit unit) {
            return follower.chase(x, [&] { swing(follower, elapsed(delta, unit), x, frequency, damping); });
        }));
    registry.add(each("motion.integrate",
                      "Adds up a rate over time: a position from a speed, or a clock whose speed can change without a "
                      "jump. With a rate of 1 or 0 it is a stopwatch.",
                      {number("rate", 1).doc("Units a second. NaN and infinities count as 0."), number("start"),
                       trigger("reset").doc("Goes back to start."), unit_pin},
                      {number("out")}, [](double& sum, Delta delta, double rate, double start, bool reset, Unit unit) {
                          const double next = reset ? 0 : sum + (rate * elapsed(delta, unit));
                          sum = std::isfinite(next) ? next : sum;
                          return start + sum;
                      }));
    registry.add(each("motion.speed", "How fast x is changing, in units a second. 0 on the first frame.",
                      {number("x"), unit_pin}, {number("out")},
                      [](Previous& previous, Delta delta, double x, Unit unit) {
                          const double rate = (x - previous.value) / elapsed(delta, unit);
                          return std::exchange(previous, {x, 1}).started != 0 && std::isfinite(rate) ? rate : 0;
                      }));
}

} // namespace ghost::nodes::values

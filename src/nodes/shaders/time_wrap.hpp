#pragma once

#include <array>

namespace ghost::nodes {

/// Keeps the ever-growing numbers that a shader takes as floats small. Each period of the show's position, it takes
/// whole units off each, and fades from the old numbers to the new. It is a node's state, and all zeros at first.
class TimeWrap {
public:
    struct Counter {
        double value;
        double rate; ///< About how much it grows in a second.
        double unit; ///< It wraps by multiples of this, or never if that is 0.
    };
    using Counters = std::array<Counter, 3>;
    using Values = std::array<double, 3>;

    struct Wrapped {
        Values now;
        Values before;   ///< The same as `now` outside a fade.
        double progress; ///< Of the fade, from 0 to 1.
    };

    /// All three are in seconds. A period that is not above 0 wraps nothing.
    Wrapped wrap(const Counters& counters, double position, double period, double fade);

private:
    double period_;
    double cycle_;
    Values taken_;
    Values taken_before_;
};

} // namespace ghost::nodes

#include "output/master.hpp"

#include <cmath>

namespace ghost::output {

Master Master::with(const Master& other) const {
    return {fader * other.fader, blackout || other.blackout,   freeze || other.freeze,
            safe || other.safe,  test_card || other.test_card, pattern};
}

Master Manual::at(Clock::time_point now) const {
    Master moved = master;
    if (now < end && start < end) {
        moved.fader =
            std::lerp(from, master.fader, std::max(milliseconds(now - start) / milliseconds(end - start), 0.0));
    }
    return moved;
}

} // namespace ghost::output

#pragma once

#include "control/event.hpp"

#include <array>

namespace ghost::nodes::perform {

/// What a command tells a node to do. It travels as a control event, so it falls on one frame and is recorded.
struct Order {
    /// Recordings hold these numbers.
    enum class Verb : std::uint8_t {
        launch, ///< The clip `what`, or none if that is -1. If `how` is not 0, without waiting for the beat.
        step,   ///< The same, for the clip that is `what` further on.
        go,     ///< To the cue of the number `what`, or the next if that is 0.
        jump,   ///< To the cue of that number.
        back,
        play, ///< Or pause, if `what` is 0.
        seek,
        recall, ///< The snapshot `what`, over the time `how` unless that is below 0.
        enter,  ///< The state `what`.
    };

    Verb verb;
    double what = 0;
    double how = 0;

    /// `node` is the node's key.
    void add_to(control::Events& events, std::uint64_t node) const {
        events.add({control::Event::Kind::stream, node, {}, std::array{static_cast<double>(verb), what, how}});
    }
};

} // namespace ghost::nodes::perform

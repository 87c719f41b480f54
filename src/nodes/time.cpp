#include "graph/declare.hpp"
#include "nodes/registry.hpp"

#include <cmath>

namespace ghost::nodes {

using namespace graph;
using namespace graph::pin;

void add_time(Registry& registry) {
    registry.add(node("time.clock", "The show's position.", {},
                      {number("seconds"), integer("frame").doc("How many frames ran before this one"),
                       number("delta").doc("Seconds since the frame before")},
                      [](const Frame& frame) { return std::tuple(frame.seconds, frame.index, frame.delta); }));
    registry.add(node(
        "time.beat", "The position in the music.", {},
        {number("phase").doc("From 0 to 1 within each beat"),
         number("beat").doc("Beats since the start, with their fraction"), number("tempo").doc("Beats a minute")},
        [](const Frame& frame) { return std::tuple(frame.beat - std::floor(frame.beat), frame.beat, frame.tempo); }));
}

} // namespace ghost::nodes

#include "graph/declare.hpp"
#include "nodes/registry.hpp"

#include <algorithm>

namespace ghost::nodes {

void add_master(graph::Registry& registry) {
    using namespace graph::pin;
    // engine::Outputs reads the outputs of every such node.
    registry.add(graph::node(
        "output.master", "Fades, blacks out or freezes every output and fixture, along with the operator's master.",
        {number("fader", 1).range(0, 1), boolean("blackout"), boolean("freeze"),
         boolean("safe").doc("Shows the show's safe image")},
        {number("fader").doc("Kept within 0 to 1"), boolean("blackout"), boolean("freeze"), boolean("safe")},
        [](double fader, bool blackout, bool freeze, bool safe) {
            return std::tuple(fader > 0 ? std::min(fader, 1.0) : 0.0, blackout, freeze, safe);
        }));
}

} // namespace ghost::nodes

#include "graph/declare.hpp"
#include "nodes/registry.hpp"

namespace ghost::nodes {

using namespace graph;
using namespace graph::pin;

void add_flow(Registry& registry) {
    NodeType delay =
        node("flow.delay", "Gives what its input was on the frame before. A cycle may pass through it.",
             {any("initial").may_be_empty().doc("The output on the first frame"), any("x").may_be_empty().delayed()},
             {any("out")}, [](Context& context, In<Any> initial, Out<Any> out) {
                 if (context.state_bytes->empty()) {
                     out.spread().append(initial.view(), 0, initial.size());
                 } else {
                     out.spread().load(*context.state_bytes);
                 }
             });
    delay.late = graph::bind([](Context& context, In<Any>, In<Any> x) { x.view().save(*context.state_bytes); });
    registry.add(std::move(delay));
}

} // namespace ghost::nodes

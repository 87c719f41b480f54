#include "nodes/post_effect.hpp"

#include "graph/context.hpp"
#include "graph/element.hpp"
#include "image/compositor.hpp"
#include "nodes/services.hpp"

namespace ghost::nodes {

graph::NodeType post_effect(graph::NodeType type) {
    type.evaluate = [describe = std::move(type.evaluate)](graph::Context& context) {
        describe(context);
        context.services->images.mark_post_effect(graph::load<image::Wire>(context.outputs.front().view().words));
    };
    return type;
}

} // namespace ghost::nodes

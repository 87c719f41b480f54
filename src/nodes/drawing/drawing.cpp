#include "nodes/drawing/drawing.hpp"

namespace ghost::nodes {

void add_drawing(graph::Registry& registry) {
    add_picture_files(registry);
    add_blurs(registry);
    add_shapes(registry);
    add_text(registry);
}

} // namespace ghost::nodes

#pragma once

namespace ghost::graph {
class Registry;
} // namespace ghost::graph

namespace ghost::nodes {

/// Picture and LUT files, blur and bloom, and spreads of shapes, lines and sprites.
void add_drawing(graph::Registry& registry);

// Its parts.
void add_picture_files(graph::Registry& registry);
void add_blurs(graph::Registry& registry);
void add_shapes(graph::Registry& registry);
void add_text(graph::Registry& registry);

} // namespace ghost::nodes

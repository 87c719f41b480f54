#pragma once

namespace ghost::graph {
class Registry;
} // namespace ghost::graph

namespace ghost::nodes {

/// The image nodes that are made of pixel operators, and image.switch and image.feedback.
void add_images(graph::Registry& registry);

} // namespace ghost::nodes

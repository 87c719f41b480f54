#pragma once

namespace ghost::image {
class Compositor;
} // namespace ghost::image

namespace ghost::io {
class Assets;
} // namespace ghost::io

namespace ghost::nodes {

/// What the engine offers to nodes. Each part outlives every node.
struct Services {
    image::Compositor& images;
    io::Assets& assets;
};

} // namespace ghost::nodes

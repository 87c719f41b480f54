#pragma once

#include "gpu/gpu.hpp"

#include <array>

namespace ghost::gpu {

constexpr std::size_t most_color_targets = 4;

enum class Blend : std::uint8_t {
    none,
    add,      ///< source + target
    over,     ///< source + target * (1 - source's alpha), for premultiplied colour
    transmit, ///< target * (1 - source), in each channel: the revealage of weighted transparency
};

/// Embedded shaders, which use the bindless tables and push constants as compute shaders do, and how they are drawn.
/// There are no vertex attributes. In clip space, y = -1 is the top row and depth runs from 0 to 1.
struct Raster {
    struct Color {
        Format format = Format::rgba16f;
        Blend blend = Blend::none;
        bool operator==(const Color&) const = default;
    };
    /// The test that a fragment must pass. With any but `none`, draws have a d32 image.
    enum class Depth : std::uint8_t { none, always, less, less_equal, equal, greater_equal, greater };
    /// The front is the side on which the vertices run anticlockwise in the picture.
    enum class Cull : std::uint8_t { none, back, front };
    enum class Topology : std::uint8_t { triangles, triangle_strip, lines, points };

    const Shader* vertex = nullptr;
    const Shader* fragment = nullptr;                              ///< Null to draw only depth.
    std::array<std::optional<Color>, most_color_targets> colors{}; ///< By location, from 0 and without gaps.
    Depth depth = Depth::none;
    bool write_depth = true;
    bool clamp_depth = false; ///< Instead of clipping at the near and far planes.
    Cull cull = Cull::none;
    Topology topology = Topology::triangles;

    bool operator==(const Raster&) const = default;
};

/// Level 0 of an image whose spec has `target`. Naming it in a Draw declares the access.
struct Attachment {
    Image image;
    std::uint32_t face = 0; ///< Of a cube.
    /// What it is set to first; depth takes the first number. Otherwise it keeps what it holds.
    std::optional<std::array<float, 4>> clear;
};

/// The attachments must have one size, and be those that the pipeline has.
struct Draw {
    std::array<Attachment, most_color_targets> colors{};
    Attachment depth;
    Size size; ///< Only for a draw that has no attachment, and whose fragments write to memory.
    std::uint32_t vertices = 4;
    std::uint32_t instances = 1;
    /// If this names a buffer, the counts come from `draws` VkDrawIndirectCommands there instead: each is four uints,
    /// the vertices, the instances, the first vertex and the first instance. Naming it declares the access.
    Indirect indirect;
    std::uint32_t draws = 1;
};

} // namespace ghost::gpu

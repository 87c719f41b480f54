#pragma once

#include "gpu/resources.hpp"

#include <array>

namespace ghost::video {

/// How image/operators/video.glsl turns a frame's planes into colour.
struct Look {
    using Row = std::array<float, 4>;
    enum class Packing : std::uint8_t {
        packed, ///< One plane has all the channels.
        planar, ///< Each has a plane.
        ycocg,  ///< Scaled YCoCg in the first plane, and any alpha in the last.
    };
    enum class Transfer : std::uint8_t { srgb, linear, pq, hlg };
    enum class Gamut : std::uint8_t { bt709, bt2020, p3 };

    Size size; ///< Upright, in square pixels.
    /// Give red, green, blue and alpha from the four samples, before `bias` is added.
    std::array<Row, 4> rows{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    Row bias{};
    Row turned{1, 0, 0, 1}; ///< From the centre of the picture to that of the planes, column after column.
    Row chroma{1, 1, 0, 0}; ///< The factor and offset from a place in the first plane to one in the next two.
    Packing packing = Packing::packed;
    Transfer transfer = Transfer::srgb;
    Gamut gamut = Gamut::bt709;
    bool premultiplied = false;

    bool operator==(const Look&) const = default;
};

struct Plane {
    Size size; ///< Empty if the frame has no such plane.
    gpu::Format format = gpu::Format::r8;
    std::uint32_t row_length = 0; ///< In pixels.
    std::uint64_t offset = 0;     ///< In its slot.
};

/// A decoded frame as it lies in shared memory.
struct Layout {
    std::array<Plane, 4> planes;
    Look look;
};

} // namespace ghost::video

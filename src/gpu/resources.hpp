#pragma once

#include "base/error.hpp"
#include "base/pool.hpp"
#include "base/size.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace ghost::gpu {

using Image = Handle<struct ImageTag>;
using Buffer = Handle<struct BufferTag>;
using Pipeline = Handle<struct PipelineTag>;

/// Shaders can write all but rgba8_srgb, rgba16, r8 to bc7, and d32. Those before r32ui can be sampled with filtering.
enum class Format : std::uint8_t {
    rgba16f,
    rgba32f,
    rgba8,
    rgba8_srgb,
    r16f,
    r32f,
    rgba16,
    rg16f,
    rg32f,
    rgba8_snorm,
    r8,
    rg8,
    r16,
    rg16,
    bc1, ///< This and the next four are compressed, in blocks of 4 by 4 pixels.
    bc3,
    bc4,
    bc6h,
    bc7,
    r32ui,
    rg32ui,
    rgba32ui,
    rgba16ui,
    rgba8ui,
    r32i,
    rg32i,
    rgba32i,
    rgba16i,
    rgba8i,
    d32, ///< Depth.
};

struct ImageSpec {
    Size size;
    Format format = Format::rgba16f;
    std::uint32_t depth = 1; ///< Above 1 for a volume.
    bool mips = false;       ///< Has every mip level. Shaders write level 0.
    bool cube = false;       ///< Its `depth` is 6 faces: +x, -x, +y, -y, +z, -z.
    bool target = false;     ///< The rasteriser can draw into it.

    /// Of level 0, tightly packed.
    std::uint64_t bytes() const;
    bool operator==(const ImageSpec&) const = default;
};

/// What fills an image or a buffer: when it is made, and again when the device is rebuilt. Empty means zeros.
/// Pixels are tightly packed, top row first.
struct Contents {
    std::span<const std::byte> bytes;
    std::shared_ptr<const void> owner; ///< Keeps `bytes` alive and unchanged.
};

/// The device is gone. Until Gpu::rebuild, any call may throw this again. It is not the fault of the node that saw it.
class DeviceLost : public Error {
public:
    using Error::Error;
};

/// The call had no effect, and the device still works.
class OutOfMemory : public Error {
public:
    using Error::Error;
};

/// The driver had no memory to take the frame, so none of its passes took effect. The device still works.
class FrameSkipped : public OutOfMemory {
public:
    using OutOfMemory::OutOfMemory;
};

} // namespace ghost::gpu

#pragma once

#include "gpu/gpu.hpp"

namespace ghost::gpu {

/// One of the driver's trees for ray queries, in a part of a buffer. It needs Feature::ray_query, must not outlive its
/// Gpu, and is of no use after a rebuild. A pass that traces it declares a read of that buffer.
class Accelerator {
public:
    static constexpr std::uint64_t alignment = 256; ///< Of its place in the buffer, and of scratch memory.

    struct Shape {
        std::uint32_t count = 0;        ///< Of triangles or instances.
        std::uint32_t vertex_count = 0; ///< 0 for instances. Vertices lie 16 bytes apart.
        bool lasting = false;           ///< It is worth a slower build.
    };
    struct Sizes {
        std::uint64_t bytes;
        std::uint64_t scratch;
    };
    struct Build {
        const Accelerator* tree;
        Address items; ///< Three indices for each triangle, or a VkAccelerationStructureInstanceKHR for each instance.
        Address vertices;
        Address scratch;
    };

    static Sizes sizes(Gpu& gpu, const Shape& shape);
    /// Records the pass, which has declared all that the builds touch.
    static void build(Pass& pass, std::span<const Build> builds);

    Accelerator(Gpu& gpu, const Shape& shape, Buffer buffer, std::uint64_t offset);
    ~Accelerator();
    Accelerator(const Accelerator&) = delete;
    Accelerator& operator=(const Accelerator&) = delete;

    /// For an instance to name, or a shader to trace.
    Address address() const { return address_; }

private:
    struct Object;

    Gpu& gpu_;
    Shape shape_;
    std::shared_ptr<Object> object_;
    Address address_ = 0;
};

} // namespace ghost::gpu

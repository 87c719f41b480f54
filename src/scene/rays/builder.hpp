#pragma once

#include "scene/shoot.hpp"

#include <memory>

namespace ghost::scene {

/// Makes trees in a buffer: the engine's own, or the driver's.
class TreeBuilder {
public:
    /// With no vertices, a tree is over the scene's instances.
    struct Shape {
        std::uint32_t count = 0;
        std::uint32_t vertex_count = 0;
        bool lasting = false;

        bool operator==(const Shape&) const = default;
    };
    struct Job {
        Shape shape;
        std::uint64_t offset;
        Address vertices;
        Address triangles;
    };

    virtual ~TreeBuilder() = default;

    virtual bool ready() const = 0;
    virtual std::uint64_t bytes(const Shape& shape) const = 0;
    /// Returns the root of the tree that will be built there.
    virtual Address plant(const Shape& shape, gpu::Buffer buffer, std::uint64_t offset) = 0;
    /// Forgets all that was planted.
    virtual void clear() = 0;
    /// Either trees of meshes, or the one of instances, which needs what the shoot declares.
    virtual void build(Shoot& shoot, gpu::Buffer buffer, std::span<const Job> jobs) = 0;
};

std::unique_ptr<TreeBuilder> own_builder(gpu::Gpu& gpu);
std::unique_ptr<TreeBuilder> driver_builder(gpu::Gpu& gpu);

extern const gpu::Label trees_label;

} // namespace ghost::scene

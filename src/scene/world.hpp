#pragma once

#include "scene/materials.hpp"
#include "scene/meshes.hpp"
#include "scene/objects.hpp"
#include "scene/particles/particles.hpp"
#include "scene/surfaces/surfaces.hpp"

namespace ghost::scene {

class Models;
class Renderer;
class Scene;

/// All of a show's 3D things. Nodes describe them, and each renderer draws those that are wired to it. It belongs to
/// the frame thread, and outlives every node.
///
///     world.begin(runs);
///     evaluate the nodes;
///     world.settle(hurried);
///     world.particles.simulate(runs);
///     compositor.begin_frame(runs);
class World {
public:
    World(gpu::Gpu& device, io::Assets& assets, shader::Compiler& compiler);
    ~World();

    /// Starts a frame that runs, or draws the held one again.
    void begin(bool runs) {
        frame_ += runs ? 1 : 0;
        held_ = !runs;
    }
    std::uint64_t frame() const { return frame_; }
    bool is_held() const { return held_; }
    bool is_hurried() const { return hurried_; }

    /// Tells the scenes what has changed, and has the renderers that would draw something else do so. Returns true if
    /// it must be called again, because a mesh is still going up, which only a `hurried` frame leaves undone.
    bool settle(bool hurried);
    /// Whether `send` would wait for no pipeline.
    bool ready() const;
    /// Uploads what has changed in the tables.
    void send();

    /// Changes when what passes have written is not to be trusted.
    std::uint64_t epoch() const { return gpu.epoch() + distrusts_; }
    /// Call this when passes were recorded and did not run.
    void distrust() { ++distrusts_; }

    std::shared_ptr<Scene> scene_of(std::span<const ObjectHandle> roots);

    gpu::Gpu& gpu;
    Problems problems;
    Textures textures;
    Meshes meshes;
    Materials materials;
    Surfaces surfaces;
    Objects objects;
    Particles particles;
    std::unique_ptr<Models> models;
    std::vector<Renderer*> renderers;
    std::uint64_t missed_rehearsals = 0; ///< How often a renderer has lacked the pipelines for one.

private:
    std::vector<std::weak_ptr<Scene>> scenes_;
    std::uint64_t distrusts_ = 0;
    std::uint64_t frame_ = 0;
    bool held_ = false;
    bool hurried_ = false;
    std::uint64_t sent_epoch_ = 0;
};

/// Owns an entry of one of the world's tables.
template <typename Things>
class Owned {
public:
    explicit Owned(Things& things) : handle(things.add()), things_(things) {}
    ~Owned() { things_.remove(handle); }
    Owned(const Owned&) = delete;
    Owned& operator=(const Owned&) = delete;

    const decltype(std::declval<Things>().add()) handle;

private:
    Things& things_;
};

} // namespace ghost::scene

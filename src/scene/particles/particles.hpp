#pragma once

#include "scene/handles.hpp"
#include "scene/particles/constants.h"
#include "scene/problems.hpp"
#include "scene/storage.hpp"

#include <functional>
#include <vector>

namespace ghost::scene {

class Scene;
class World;

/// A ring of particles on the GPU, which are the elements of one object.
class Emitter {
public:
    struct Settings {
        std::uint32_t count = 1;
        bool busy = false; ///< If not, all are dead, and they cost nothing.
        Breed breed{};
        Step step{}; ///< Taken only if the frame runs.
    };

    /// `key` is its node's.
    Emitter(World& world, std::uint64_t key);
    ~Emitter();
    Emitter(const Emitter&) = delete;
    Emitter& operator=(const Emitter&) = delete;

    /// `influences` are its blockers and forces.
    void describe(const Settings& settings, std::span<const vec3> sources, std::span<const ObjectHandle> influences);

    const ObjectHandle object;

private:
    friend class Particles;

    /// Makes its state ready for this frame's pass, and works out its job but for the addresses.
    void prepare(bool runs);
    void follow_influences();
    EmitterJob job(gpu::Pass& pass, ParticleConstants& constants) const;

    World& world_;
    std::uint64_t key_;
    Problem problem_;
    Settings settings_;
    std::vector<Source> sources_;
    std::shared_ptr<Scene> influences_;
    gpu::Buffer state_;
    std::uint32_t room_ = 0;    ///< The particles that the state holds.
    std::uint64_t version_ = 0; ///< Of the state.
    bool due_ = false;
    bool influenced_ = false; ///< The influences are on the GPU, and within the limit.
    std::uint32_t stamp_ = 0; ///< Theirs, at the last tick.
    EmitterJob job_{};
};

/// All emitters, which one pass steps. With none that is busy, it costs nothing.
class Particles {
public:
    explicit Particles(World& world) : world_(world) {}

    /// For World::settle. Returns true if a `hurried` frame has to do without them for now.
    bool settle(bool hurried);
    /// Once for each frame that is drawn, after the last `settle`.
    void simulate(bool runs);

    /// Visits each emitter's state, with its node's key, its size, and a number that changes when it does.
    using Visit = std::function<void(std::uint64_t key, gpu::Buffer, std::uint64_t bytes, std::uint64_t version)>;
    void list_state(const Visit& visit) const;
    /// On a new device: each emitter, by its key, goes on from this.
    void restore(std::map<std::uint64_t, std::vector<std::byte>> saved);
    bool restoring() const { return !saved_.empty(); }

    /// What particles are drawn as when they have no mesh, and no material.
    std::uint32_t sprite();
    std::uint32_t glow();

private:
    friend class Emitter;

    void record(bool runs);

    World& world_;
    std::vector<Emitter*> emitters_;
    std::vector<Emitter*> due_;
    std::map<std::uint64_t, std::vector<std::byte>> saved_;
    MeshHandle sprite_;
    MaterialHandle glow_;
    bool waiting_ = false;
    std::uint64_t driven_epoch_ = 0;
    std::uint64_t versions_ = 0;
};

} // namespace ghost::scene

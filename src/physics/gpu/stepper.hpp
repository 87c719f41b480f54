#pragma once

#include "physics/gpu/flock.hpp"
#include "physics/gpu/obstacles.hpp"

namespace ghost::physics::device {

/// Records the passes of ticks, and owns the arrays that they work in.
class Stepper {
public:
    explicit Stepper(World& world);
    ~Stepper();
    Stepper(const Stepper&) = delete;
    Stepper& operator=(const Stepper&) = delete;

    /// Starts the pipelines that it needs among colliders of these forms, and says whether all are built.
    bool ready(Flock& flock, std::uint32_t collider_forms) const;
    /// One of this frame's. The flocks are live, and those of grains come last.
    void tick(std::span<Flock* const> flocks, std::uint32_t index);
    /// Gives back its memory.
    void release();
    /// Writes the vertices of a flock of grains.
    void skin(const Flock& flock);

    /// It starts with the Counters.
    gpu::Buffer work() const { return work_; }

    Hulls hulls;

private:
    /// What the arrays have room for.
    struct Room {
        std::uint32_t bodies = 0;
        std::uint32_t grains = 0;
        std::uint32_t things = 0;
        std::uint32_t contacts = 0;
        bool fluid = false;
        std::uint64_t order = 0; ///< A hash of where each flock is.

        bool operator==(const Room&) const = default;
    };

    void make_room(std::span<Flock* const> flocks);
    void enter(std::span<Flock* const> flocks, std::uint32_t index);
    /// Declares the arrays.
    TickConstants constants(gpu::Pass& pass, std::uint32_t flags) const;
    void run(gpu::Label label, const gpu::Shader& kernel, std::uint64_t threads, std::uint32_t flags = 0);
    /// The same for a kernel that also reads hulls and meshes.
    void search(gpu::Label label, const gpu::Shader& kernel, std::uint64_t threads, std::uint32_t flags);

    World& world_;
    gpu::Gpu& gpu_;
    Obstacles obstacles_;
    gpu::Buffer work_;
    gpu::Buffer contacts_;
    Room room_;
    TickConstants constants_{}; ///< With the addresses of arrays counted from the start of their buffer.
    std::uint64_t sent_epoch_ = 0;
};

} // namespace ghost::physics::device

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
    /// One of this frame's. The flocks are live, and those of grains come last. Returns whether it recorded anything.
    bool tick(std::span<Flock* const> flocks, std::uint32_t index);
    /// Says that something about the flocks is not as it was in the last tick.
    void disturb() { disturbed_ = ordinal_ + 1; }
    /// Takes the `rested` of a report.
    void hear(std::uint32_t rested) { rested_ = std::max(rested_, rested); }
    /// Whether every body is asleep, so that ticks change nothing until something disturbs them.
    bool rests() const { return rested_ > disturbed_; }
    /// Gives back its memory.
    void release();
    /// Whether that holds what this flock remembers.
    bool holds(const Flock& flock) const { return std::ranges::contains(berths_, flock.key, &Berth::key); }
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

    /// Where the arrays have a flock.
    struct Berth {
        std::uint64_t key;
        std::uint32_t first;
        std::uint32_t count;
    };

    void make_room(std::span<Flock* const> flocks);
    /// Moves what the flocks remember into these new arrays.
    void carry(std::span<Flock* const> flocks, const TickConstants& places, gpu::Buffer work, gpu::Buffer contacts);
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
    std::vector<Berth> berths_;
    std::uint64_t sent_epoch_ = 0;
    std::uint32_t ordinal_ = 0; ///< Counts the ticks that were recorded. The next two are such numbers.
    std::uint32_t disturbed_ = 0;
    std::uint32_t rested_ = 0;
    bool may_rest_ = false;
};

} // namespace ghost::physics::device

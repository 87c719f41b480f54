#pragma once

#include "physics/gpu/stepper.hpp"

#include <functional>
#include <map>

namespace ghost::physics::device {

/// Steps all flocks together, and shows them. With none, it costs nothing.
class Solver : public physics::Solver {
public:
    explicit Solver(World& world);

    void advance() override;
    bool settle(bool hurried) override;
    void record() override;
    void finish_trace() override { trace(true); }

    /// Visits each flock's bodies, with its node's key, their size, and a number that changes when they do.
    using Visit = std::function<void(std::uint64_t key, gpu::Buffer, std::uint64_t bytes, std::uint64_t version)>;
    void list_state(const Visit& visit) const;
    /// On a new device: each flock, by its key, goes on from this.
    void restore(std::map<std::uint64_t, std::vector<std::byte>> saved) { saved_ = std::move(saved); }
    bool restoring() const { return !saved_.empty(); }
    bool has_saved(std::uint64_t key) const { return saved_.contains(key); }

    std::vector<Flock*> flocks;

private:
    struct Traced {
        std::int64_t tick;
        std::uint64_t key;
        gpu::Readback bodies;
    };

    void notice_loss();
    /// Of all that a tick takes from the flocks and the world's settings.
    std::uint64_t fingerprint() const;
    void prepare(Flock& flock, bool moves);
    /// As Stepper::tick. While there is no memory for all, the largest are left out.
    bool tick(std::uint32_t index);
    void run_ticks();
    void show(Flock& flock, gpu::Buffer counters, bool drawn);
    void trace(bool all);
    /// Runs `work`. What goes wrong, unless that is the device, is the flock's trouble.
    void attempt(Flock& flock, const auto& work);

    World& world_;
    Stepper stepper_;
    std::vector<Flock*> live_;
    std::map<std::uint64_t, std::vector<std::byte>> saved_;
    std::vector<Traced> traced_;
    std::uint64_t versions_ = 0;
    std::uint64_t fingerprint_ = 0; ///< These two are as the last tick found them.
    std::uint64_t colliders_version_ = 0;
    std::uint64_t freed_at_ = 0; ///< The frame by which the GPU will have given back the stepper's arrays.
    std::uint64_t driven_epoch_ = 0;
    std::uint64_t world_epoch_;
    std::uint32_t device_epoch_;
    bool runs_ = false; ///< This frame does.
};

} // namespace ghost::physics::device

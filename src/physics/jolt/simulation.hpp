#pragma once

#include "base/time.hpp"
#include "physics/jolt/joints.hpp"
#include "physics/jolt/scenery.hpp"
#include "physics/world.hpp"

namespace ghost::physics::jolt {

/// The solver on the CPU. It ticks before the nodes run, so they draw, save and ask about one and the same moment.
///
/// Only a tick changes the machine, and it goes through the nodes by their keys. So the order in which the nodes
/// run has no effect on the result.
class Simulation final : public Solver {
public:
    /// What one node has in the simulation, which lasts as long as this. The node runs whenever there is news for it.
    class Seat {
    public:
        /// Throws Error if Jolt cannot be loaded.
        Seat(World& world, std::uint64_t key);
        ~Seat();
        Seat(const Seat&) = delete;
        Seat& operator=(const Seat&) = delete;

        Simulation& simulation;
        Herd herd;
        Joints joints;
        bool watches = false; ///< Anything that moves is news.
        bool listens = false; ///< To contacts.

    private:
        std::uint64_t key_;
    };

    explicit Simulation(World& world) : world_(world) {}

    void advance() override;
    bool settle(bool hurried) override;
    void record() override;

    /// These are for those who have a seat.
    const Machine& machine() const { return *stage_->machine; }
    const Herd* find_herd(scene::ObjectHandle object) const;
    /// Those that began in this frame's ticks, in an order that every run has.
    std::span<const Contact> contacts() const { return contacts_; }
    /// The capacity that has been reached, if any has.
    std::string problem() const;

    Clock::duration spent{};
    std::int64_t ticks = 0;

private:
    void realize(bool again);
    void tick(std::uint32_t index);
    void break_struck(std::span<const Contact> contacts);
    void publish(std::uint32_t index);

    World& world_;
    std::unique_ptr<Stage> stage_; ///< While there is a seat.
    Scenery scenery_;
    std::map<std::uint64_t, Seat*> seats_;
    std::vector<Contact> contacts_;
    bool rejoin_ = false;  ///< A herd has gone.
    bool stirred_ = false; ///< Something has changed in this frame's ticks.
    bool crowded_ = false;
};

} // namespace ghost::physics::jolt

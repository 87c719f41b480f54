#pragma once

#include "physics/gpu/records.h"
#include "physics/shape.hpp"
#include "scene/storage.hpp"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ghost::scene {
class Scene;
} // namespace ghost::scene

namespace ghost::physics {
class World;
} // namespace ghost::physics

namespace ghost::physics::device {

constexpr std::uint32_t most_bodies = 1U << 21; ///< In a show, grains included.
constexpr std::uint32_t most_watched = 4096;    ///< Of a flock.
/// The frames that a report takes to come back. By then the GPU has always finished with it.
constexpr std::uint32_t report_lag = 3;

/// One node's bodies on the GPU.
class Flock {
public:
    struct Settings {
        Form form = Form::box;
        scene::MeshHandle mesh; ///< What a hull is wrapped around, or the skin of grains.
        Traits traits{};
        std::uint32_t substeps = 0;
        std::uint32_t contacts = 0; ///< The room that each body adds.
        scene::ObjectHandle object; ///< It gets an element for each body, if there is one.
    };

    struct News {
        Census census{};
        std::vector<Sighting> hits; ///< The hardest first.
        std::vector<Sighting> watched;
    };

    /// The node with this key is woken when there is news.
    Flock(World& world, std::uint64_t node);
    ~Flock();
    Flock(const Flock&) = delete;
    Flock& operator=(const Flock&) = delete;

    void set_forces(std::span<const scene::ObjectHandle> forces);

    // These take effect after this frame's ticks.

    /// Makes it so many empty places. If its bodies are to be `alike`, the old ones keep those through this frame's
    /// ticks, which spares the contacts of all other flocks. This and the next throw Error past the limit.
    void restart(std::size_t count, bool alike);
    /// Gives each of its equal batches so many places, if it has fewer, and keeps their bodies.
    void widen(std::size_t batches, std::size_t places);
    /// Forgets its bodies, and wakes its node to make them again.
    void discard();
    /// Returns room for the seeds of the places from `first` on. It replaces any that have not been sent yet.
    std::span<Seed> sow(std::uint32_t first, std::uint32_t count);

    std::uint32_t count() const { return std::max(count_, wider_count_); }
    /// Whether it is new or was lost with the device, and has not been restarted since.
    bool needs_start() const { return void_ && !restarting_; }
    /// Whether it has had no tick since it restarted.
    bool is_fresh() const { return fresh_; }
    /// Whether a checkpoint is about to replace whatever it is given.
    bool is_restoring() const;
    const News& news() const { return news_; }
    /// Empty if there is none.
    std::string trouble() const;
    /// Waits for the GPU.
    std::vector<Body> read() const;

    Settings settings;
    std::vector<std::uint32_t> watched;
    const std::uint64_t key;

private:
    friend class Solver;
    friend class Stepper;

    bool has_grains() const { return settings.traits.matter != rigid_matter; }
    /// Whether it takes part in this frame's ticks.
    bool is_live() const { return !void_ && count_ != 0 && hull_.has_value(); }
    /// Of all that a tick takes from it, but for its forces and what the last tick left.
    std::uint64_t fingerprint(std::uint64_t seed) const;
    void check_limit(std::size_t count) const;
    /// Takes in the report that is due.
    void listen();
    void plant(const Hull& hull);
    void spread_out();
    void adopt(std::vector<std::byte> saved, const Hull& hull);
    /// Stands in for the reports that are not yet on their way.
    void recall(std::span<const Body> bodies, const Hull& hull);
    void measure_seeds(const Hull& hull);
    /// If it is given the solver's counters, its report tells of their troubles.
    void show(const Hull& hull, bool drawn, bool reports, gpu::Buffer counters);
    void fail_with(std::string message);

    World& world_;
    std::shared_ptr<scene::Scene> forces_;
    gpu::Buffer bodies_;
    scene::Storage census_;
    scene::Storage report_;
    std::array<gpu::Readback, report_lag> awaited_;
    std::vector<Seed> seeds_;
    std::vector<std::uint32_t> reported_; ///< Those that the last report watched.
    News news_;
    std::string failure_;
    std::string failing_;               ///< In this frame.
    std::optional<std::uint32_t> hull_; ///< The number of its hull. There is none while that is on its way.
    std::uint64_t version_ = 0;         ///< Of its bodies.
    std::uint64_t starved_until_ = 0;   ///< The frame before which it has no ticks, for want of memory.
    std::uint32_t count_ = 0;
    std::uint32_t wider_count_ = 0; ///< What that is to become, or 0,
    std::uint32_t batches_ = 1;     ///< and among how many they are shared.
    std::uint32_t first_seed_ = 0;
    std::uint32_t plantings_ = 0;
    std::uint32_t skin_version_ = 0;
    std::uint32_t first_ = 0; ///< Among all bodies, in the last tick.
    float narrowest_ = 0;     ///< The least room that one of its bodies takes.
    bool void_ = true;        ///< It has nothing on the GPU to go on from.
    bool waiting_ = false;    ///< For pipelines, or its hull.
    bool overforced_ = false; ///< It has too many forces, and feels none.
    bool restarting_ = false;
    bool fresh_ = true;
    bool stepped_ = false; ///< The last tick had it.
    bool due_ = false;     ///< It is to be shown on this frame.
};

} // namespace ghost::physics::device

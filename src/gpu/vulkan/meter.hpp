#pragma once

#include "base/time.hpp"
#include "gpu/estimates.hpp"
#include "gpu/figures.hpp"
#include "gpu/vulkan/device.hpp"

#include <array>
#include <optional>

namespace ghost::gpu {

/// Keeps the figures. It outlives devices.
class Meter {
public:
    void add_gpu_ms(Label label, double ms) { add(figures.gpu_ms, gpu_places_, label, ms); }
    void add_upload(Label kind, std::uint64_t bytes) {
        add(figures.upload_bytes, upload_places_, kind, static_cast<double>(bytes));
    }
    /// Calls `wait`, and counts the time that it takes.
    void time_wait(auto&& wait) {
        const Waiting marked(*waits);
        const Clock::time_point start = Clock::now();
        wait();
        figures.wait_ms += milliseconds(Clock::now() - start);
    }
    void reset();
    /// Makes room in every frame's times at once, so that only the first frame allocates.
    void reserve_times(std::size_t passes) {
        for (FrameTimes& times : times_) {
            times.passes.reserve(passes);
        }
    }
    /// The place that this frame shares with every fourth.
    FrameTimes& times_of(std::uint64_t frame) { return times_[frame % times_.size()]; }

    Figures figures;
    Estimates estimates;
    std::uint64_t serial = 0;
    std::uint64_t finished = 0; ///< The serial of the latest frame that has.
    std::atomic<std::uint32_t>* waits = &unread_waits_;

private:
    static void add(std::vector<Total>& totals, std::vector<std::uint32_t>& places, Label label, double amount);

    std::array<FrameTimes, 4> times_;
    std::atomic<std::uint32_t> unread_waits_ = 0;
    // By Label::index: where its total is, plus 1.
    std::vector<std::uint32_t> gpu_places_;
    std::vector<std::uint32_t> upload_places_;
};

/// The timestamps of one frame in flight.
class Stopwatch {
public:
    explicit Stopwatch(SharedDevice device) : device_(std::move(device)) {}

    void start(VkCommandBuffer commands, std::uint32_t most_laps);
    /// Gives the label the time from the last lap until all that has been recorded is done.
    void lap(VkCommandBuffer commands, Label label, std::uint32_t owner = no_owner,
             Estimates::Key key = Estimates::none);
    /// Gives it a part of the next lap's time, and leaves the device free to run the two at once.
    void share(Label label, std::uint32_t owner, Estimates::Key key);
    /// Gives that time to nothing.
    void pause(VkCommandBuffer commands);
    /// The frame must have finished. Adds its times to the sums and to `times`.
    void read(Meter& meter, FrameTimes& times);
    void discard();

private:
    struct Lap {
        Label label;
        std::uint32_t owner;
    };

    SharedDevice device_;
    Owned<VkQueryPool, vkDestroyQueryPool> queries_;
    std::vector<std::uint64_t> ticks_; ///< As long as the pool.
    std::vector<Lap> laps_;
    std::vector<Estimates::Part> parts_; ///< By lap.
    std::vector<std::uint32_t> ends_;    ///< For each timestamp but the first: how many laps come before it.
};

} // namespace ghost::gpu

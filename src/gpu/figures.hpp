#pragma once

#include "gpu/label.hpp"

#include <atomic>
#include <cstdint>
#include <vector>

namespace ghost::gpu {

struct Total {
    Label label;
    double amount = 0;
};

/// Sums since the Gpu was made or its figures were last reset.
struct Figures {
    /// Milliseconds by the label of the pass, for the frames known to have finished: all of them after Gpu::finish.
    /// Time in which passes overlap is counted once, so these add up to the time for which the GPU was busy.
    std::vector<Total> gpu_ms;
    std::vector<Total> upload_bytes; ///< By kind.
    std::uint64_t submits = 0;
    std::uint64_t dispatches = 0;
    std::uint64_t barriers = 0;
    std::uint64_t refusals = 0; ///< Lasting images and buffers that could not be made for lack of memory.
    double wait_ms = 0;         ///< For which the frame thread waited for the GPU, a pipeline or a window.
};

/// The owner of a pass that was given none.
constexpr std::uint32_t no_owner = UINT32_MAX;

/// Of a pass, or of neighbours with one label and one owner.
struct PassTime {
    Label label;
    std::uint32_t owner;
    double ms;
};

struct FrameTimes {
    std::uint64_t serial = 0;     ///< What Gpu::serial was once it had been submitted. 0 before any has finished.
    std::vector<PassTime> passes; ///< Empty if the device has no timestamps.
};

/// While it lives, the counter of Gpu::mark_waits is raised.
class Waiting {
public:
    explicit Waiting(std::atomic<std::uint32_t>& counter) : counter_(counter) { ++counter_; }
    ~Waiting() { --counter_; }
    Waiting(const Waiting&) = delete;
    Waiting& operator=(const Waiting&) = delete;

private:
    std::atomic<std::uint32_t>& counter_;
};

} // namespace ghost::gpu

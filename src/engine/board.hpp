#pragma once

#include "base/shared_memory.hpp"
#include "base/time.hpp"
#include "clock/timeline.hpp"
#include "graph/marker.hpp"

#include <array>
#include <memory>
#include <string>
#include <vector>

namespace ghost::engine {

/// Where the show stands.
struct Standing {
    clock::Timeline timeline;
    std::int64_t frames_drawn = 0;
    std::uint64_t orders = 0;    ///< The last that a frame has taken: see OrderBook.
    Clock::time_point due;       ///< When the next frame is, unless paused.
    std::uint64_t log_bytes = 0; ///< How much of the state log belongs to this moment,
    std::uint32_t log = 0;       ///< and which of the two it is.
    bool paused = false;

    void set_paused(bool pause);
    /// What the clock's commands reply.
    std::string json() const;
};

/// What the frame thread is doing, for the watchdog.
struct Pulse {
    graph::Marker marker;
    std::atomic<std::uint64_t> turns; ///< Counts their starts and ends, and so is odd within one.
    std::atomic<std::uint32_t> waits; ///< Above 0 while it waits for the GPU, a load or a compile.
    std::atomic<bool> on_cpu;         ///< Its device is a driver that runs on the CPU.
};

/// All the memory that the keeper shares with its engine. The keeper reads it without asking, and a new engine starts
/// from what the last one left. One process writes each part, and may die at any point of a write.
class Board {
public:
    enum class Part : std::uint8_t {
        standing,
        state_log,
        other_state_log,
        gpu_checkpoint,
        losses,
        still,
        guard,
        shaders,
        control,
        tape,
        outputs,
        frozen,
        lamps,
        count
    };

    Board();
    /// The board whose descriptors were passed to this process, from this number on.
    explicit Board(int first_descriptor);

    std::vector<int> descriptors() const;
    /// Each part is for one thread of a process, and is all zeros at first.
    SharedMemory& memory(Part part) { return *parts_[static_cast<std::size_t>(part)]; }

    // Any thread may use these.

    void post(const Standing& standing);
    Standing read() const;
    Pulse& pulse() const;

private:
    struct Shared;

    std::array<std::unique_ptr<SharedMemory>, static_cast<std::size_t>(Part::count)> parts_;
    Shared* shared_;
};

} // namespace ghost::engine

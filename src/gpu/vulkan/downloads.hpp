#pragma once

#include "base/time.hpp"
#include "gpu/vulkan/memory.hpp"

namespace ghost::gpu {

/// The memory behind a Readback.
struct ReadbackBlock {
    ReadbackBlock(SharedDevice device, std::uint64_t capacity) : block(std::move(device), capacity, Place::download) {}

    Block block;
    std::uint64_t bytes = 0;
    std::uint64_t frame = 0;
    Clock::time_point kept_until;   ///< However idle it is.
    bool left_out = false;          ///< Set before the frame is sent.
    std::atomic<bool> held = false; ///< By a Readback, on any thread.
};

/// Keeps read-backs' memory for the next ones.
class Downloads {
public:
    /// A block for the frame that is being recorded. Frames up to `finished_frame` are done with theirs.
    std::shared_ptr<ReadbackBlock> take(const SharedDevice& device, std::uint64_t bytes, std::uint64_t turn,
                                        std::uint64_t finished_frame);
    void release_idle(std::uint64_t turn, std::uint64_t finished_frame);

private:
    std::vector<std::shared_ptr<ReadbackBlock>> blocks_;
};

} // namespace ghost::gpu

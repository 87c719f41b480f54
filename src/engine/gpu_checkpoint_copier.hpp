#pragma once

#include "engine/gpu_checkpoint_store.hpp"
#include "gpu/gpu.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace ghost::engine {

/// Brings buffers from the GPU into a store, a slice at a time, and commits them when all have arrived. The frame
/// thread calls it, and a thread of its own does the waiting and the copying. That has the store until `finished`.
class CheckpointCopier {
public:
    CheckpointCopier(gpu::Gpu& gpu, CheckpointStore& store) : gpu_(gpu), store_(store) {}

    /// Before the first `read`.
    void add(gpu::Buffer from, std::span<std::byte> to);
    std::size_t slices() const { return slices_.size(); }
    std::size_t slices_copied() const { return copied_; }
    bool finished() const { return copied_ == slices_.size(); }

    /// Records read-backs until so many slices have had theirs.
    void read(std::size_t count);
    /// Once those have been submitted.
    void hand_over();
    /// Waits for the slices that were handed over, drops the rest, and returns whether it has committed.
    bool end();

private:
    struct Slice {
        gpu::Buffer from;
        std::uint64_t offset;
        std::span<std::byte> to;
        gpu::Readback bytes;
    };

    void work(const std::stop_token& stop);

    gpu::Gpu& gpu_;
    CheckpointStore& store_;
    std::vector<Slice> slices_;
    std::size_t read_ = 0;
    std::mutex mutex_;
    std::condition_variable handed_more_;
    std::size_t handed_ = 0;
    std::atomic<std::size_t> copied_ = 0;
    bool spoiled_ = false;
    std::jthread thread_; ///< Last, so that it ends first.
};

} // namespace ghost::engine

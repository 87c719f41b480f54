#include "engine/gpu_checkpoint_copier.hpp"

#include <algorithm>
#include <cstring>

namespace ghost::engine {
namespace {

/// About 0.1 ms of a discrete card's bus.
constexpr std::size_t slice_bytes = 2 << 20;

const gpu::Label read_label("checkpoint.read");

} // namespace

void CheckpointCopier::add(gpu::Buffer from, std::span<std::byte> to) {
    for (std::size_t offset = 0; offset < to.size(); offset += slice_bytes) {
        slices_.push_back({from, offset, to.subspan(offset, std::min(slice_bytes, to.size() - offset))});
    }
}

void CheckpointCopier::read(std::size_t count) {
    for (; read_ < std::min(count, slices_.size()); ++read_) {
        Slice& slice = slices_[read_];
        slice.bytes = gpu_.read_back(read_label, slice.from, slice.offset, slice.to.size());
    }
}

void CheckpointCopier::hand_over() {
    if (handed_ == read_) {
        return;
    }
    if (!thread_.joinable()) {
        thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
    }
    const std::scoped_lock lock(mutex_);
    handed_ = read_;
    handed_more_.notify_one();
}

bool CheckpointCopier::end() {
    for (std::size_t seen = copied_; seen < handed_; seen = copied_) {
        const gpu::Waiting marked = gpu_.waiting();
        copied_.wait(seen);
    }
    const std::scoped_lock lock(mutex_);
    const bool committed = !std::exchange(spoiled_, false) && !slices_.empty() && finished();
    slices_.clear();
    copied_ = handed_ = read_ = 0;
    return committed;
}

void CheckpointCopier::work(const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] {
        const std::scoped_lock lock(mutex_);
        handed_more_.notify_one();
    });
    while (true) {
        std::unique_lock lock(mutex_);
        handed_more_.wait(lock, [&] { return stop.stop_requested() || copied_ < handed_; });
        if (stop.stop_requested()) {
            return;
        }
        lock.unlock();
        try {
            Slice& slice = slices_[copied_];
            std::memcpy(slice.to.data(), std::exchange(slice.bytes, {}).wait().data(), slice.to.size());
        } catch (const Error&) { // The device was lost or the frame skipped, which the frame thread learns by itself.
            spoiled_ = true;
        }
        if (copied_ + 1 == slices_.size() && !spoiled_) {
            store_.commit();
        }
        ++copied_;
        copied_.notify_one();
    }
}

} // namespace ghost::engine

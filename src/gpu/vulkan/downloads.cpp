#include "gpu/vulkan/downloads.hpp"

#include "gpu/vulkan/recording.hpp"

#include <algorithm>

namespace ghost::gpu {

std::shared_ptr<ReadbackBlock> Downloads::take(const SharedDevice& device, std::uint64_t bytes, std::uint64_t turn,
                                               std::uint64_t finished_frame) {
    const std::uint64_t capacity = with_headroom(bytes);
    auto found = std::ranges::find_if(blocks_, [&](const auto& each) {
        return each->block.bytes == capacity && !each->held && each->frame <= finished_frame;
    });
    if (found == blocks_.end()) {
        found = blocks_.insert(found, std::make_shared<ReadbackBlock>(device, capacity));
    }
    ReadbackBlock& taken = **found;
    taken.block.turn = turn;
    taken.bytes = bytes;
    taken.frame = device->submitted() + 1;
    taken.left_out = false;
    return *found;
}

void Downloads::release_idle(std::uint64_t turn, std::uint64_t finished_frame) {
    std::erase_if(blocks_, [&](const auto& each) {
        return each->block.turn + idle_turns < turn && each->frame <= finished_frame && each->kept_until < Clock::now();
    });
}

Readback::Readback(std::shared_ptr<ReadbackBlock> block) : block_(std::move(block)) { block_->held = true; }

Readback& Readback::operator=(Readback other) noexcept {
    std::swap(block_, other.block_);
    return *this;
}

Readback::~Readback() {
    if (block_) {
        block_->held = false;
    }
}

bool Readback::ready() const {
    const Device& device = *block_->block.device;
    return device.is_lost() || device.completed() >= block_->frame;
}

std::span<const std::byte> Readback::wait() const {
    block_->block.device->wait(block_->frame);
    if (block_->left_out) {
        throw OutOfMemory("the picture was not drawn: out of GPU memory");
    }
    return {block_->block.mapped, block_->bytes};
}

} // namespace ghost::gpu

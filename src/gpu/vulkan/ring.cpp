#include "gpu/vulkan/ring.hpp"

#include "gpu/vulkan/recording.hpp"

#include <algorithm>

namespace ghost::gpu {

Ring::Room Ring::take(std::uint64_t bytes, std::uint64_t turn) {
    constexpr std::uint64_t alignment = 64;
    constexpr std::uint64_t smallest_block = 256 << 10;

    auto part = std::ranges::find_if(parts_, [&](const Part& each) { return each.host->bytes - each.used >= bytes; });
    if (part == parts_.end()) {
        std::uint64_t taken = 0;
        for (const Part& each : parts_) {
            taken += each.used;
        }
        const std::uint64_t size = with_headroom(std::max({bytes, taken / 2, smallest_block}));
        Part made{.host = std::make_unique<Block>(device_, size, Place::upload)};
        if (mirrored_) {
            made.mirror = std::make_unique<Block>(device_, size, Place::device);
        }
        part = parts_.insert(std::ranges::upper_bound(parts_, size, {}, [](auto& each) { return each.host->bytes; }),
                             std::move(made));
    }
    const std::uint64_t offset = part->used;
    part->used += (bytes + alignment - 1) / alignment * alignment;
    part->host->turn = turn;
    return {.bytes = {part->host->mapped + offset, bytes},
            .buffer = part->host->buffer,
            .offset = offset,
            .address = (mirrored_ ? part->mirror : part->host)->address + offset};
}

bool Ring::mirror(VkCommandBuffer commands) const {
    bool any = false;
    for (const Part& part : parts_) {
        if (mirrored_ && part.used > 0) {
            const VkBufferCopy range{.size = part.used};
            vkCmdCopyBuffer(commands, part.host->buffer, part.mirror->buffer, 1, &range);
            any = true;
        }
    }
    return any;
}

void Ring::reset(std::uint64_t turn) {
    std::erase_if(parts_, [&](const Part& part) { return part.host->turn + idle_turns < turn; });
    for (Part& part : parts_) {
        part.used = 0;
    }
}

} // namespace ghost::gpu

#include "gpu/vulkan/ring.hpp"

#include "gpu/vulkan/recording.hpp"

#include <algorithm>

namespace ghost::gpu {

Ring::Room Ring::take(std::uint64_t bytes, std::uint64_t turn, std::uint64_t alignment) {
    constexpr std::uint64_t step = 64;
    constexpr std::uint64_t smallest_block = 256 << 10;

    const auto round_up = [](std::uint64_t value, std::uint64_t unit) { return (value + unit - 1) / unit * unit; };
    auto part = std::ranges::find_if(parts_, [&](const Part& each) {
        return each.host->bytes - round_up(each.used, alignment) >= bytes; // A block is a multiple of any alignment.
    });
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
    const std::uint64_t offset = round_up(part->used, alignment);
    part->used = offset + round_up(bytes, step);
    const Block& seen = mirrored_ ? *part->mirror : *part->host;
    part->host->turn = turn;
    return {.bytes = {part->host->mapped + offset, bytes},
            .buffer = seen.buffer,
            .offset = offset,
            .address = seen.address + offset};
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

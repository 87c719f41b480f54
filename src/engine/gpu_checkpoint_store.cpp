#include "engine/gpu_checkpoint_store.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

namespace ghost::engine {
namespace {

/// The memory starts with where the latest index is, or 0.
using Root = std::atomic<std::uint64_t>;

constexpr std::uint64_t alignment = 64;

std::uint64_t aligned(std::uint64_t offset) { return (offset + alignment - 1) / alignment * alignment; }

} // namespace

CheckpointStore::Index CheckpointStore::index() {
    Index found;
    if (const std::uint64_t root = memory_.as<Root>(); root != 0) {
        std::memcpy(&found, &memory_.map(root + sizeof found)[root], sizeof found);
    }
    return found;
}

std::span<const CheckpointStore::Entry> CheckpointStore::entries() {
    const Index found = index();
    if (found.count == 0) {
        return {};
    }
    const std::uint64_t first = memory_.as<Root>() + sizeof found;
    return {reinterpret_cast<const Entry*>(&memory_.map(found.end)[first]), found.count};
}

void CheckpointStore::plan(std::span<Entry> next, Moment moment) {
    const std::span<const Entry> latest = entries();
    const std::uint64_t root = memory_.as<Root>();
    taken_.assign(1, {root, root == 0 ? 0 : root + sizeof(Index) + latest.size_bytes()});
    for (const Entry& entry : latest) {
        taken_.push_back({entry.offset, entry.offset + entry.bytes});
    }
    std::ranges::sort(taken_, {}, &Extent::begin);

    std::uint64_t free = alignment;
    auto obstacle = taken_.begin();
    const auto place = [&](std::uint64_t bytes) {
        for (; obstacle != taken_.end() && obstacle->begin < free + bytes; ++obstacle) {
            free = std::max(free, aligned(obstacle->end));
        }
        return std::exchange(free, aligned(free + bytes));
    };
    planned_ = place(sizeof(Index) + next.size_bytes());
    Index made{moment, next.size(), free};
    for (Entry& entry : next) {
        entry.offset = entry.offset != 0 ? entry.offset : place(entry.bytes);
        made.end = std::max(made.end, entry.offset + entry.bytes);
    }
    const std::span<std::byte> room = memory_.map(made.end).subspan(planned_);
    std::memcpy(room.data(), &made, sizeof made);
    std::ranges::copy(std::as_bytes(next), room.subspan(sizeof made).begin());
}

void CheckpointStore::commit() { memory_.as<Root>() = planned_; }

void CheckpointStore::clear() { memory_.as<Root>() = 0; }

} // namespace ghost::engine

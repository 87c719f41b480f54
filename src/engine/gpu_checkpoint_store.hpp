#pragma once

#include "base/shared_memory.hpp"
#include "gpu/resources.hpp"

#include <vector>

namespace ghost::engine {

/// The latest checkpoint, in shared memory. The next is written into the gaps that it leaves and takes its place in one
/// store, so a process may die at any point. Only one thread may use it at a time.
class CheckpointStore {
public:
    struct Entry {
        std::uint64_t key;   ///< Of its node.
        std::uint32_t part;  ///< Tells the entries of one node apart.
        gpu::ImageSpec spec; ///< For an image.
        std::uint64_t bytes;
        std::uint64_t offset = 0; ///< 0 until it has a place.
        std::uint64_t steps = 0;  ///< How many times it has advanced, for a kind of state that counts that.
    };

    struct Moment {
        std::int64_t frames_run = 0;
        bool held = false; ///< It holds what the next frame starts from, as well as what this one did.
    };

    explicit CheckpointStore(SharedMemory& memory) : memory_(memory) {}

    // What these return is good until the next `plan`.

    /// Of the latest checkpoint.
    std::span<const Entry> entries();
    Moment moment() { return index().moment; }
    std::span<std::byte> bytes(const Entry& entry) { return memory_.map(entry.offset + entry.bytes).last(entry.bytes); }

    /// Finds a place for each entry that has none. The others must be of the latest checkpoint, and are shared with it.
    void plan(std::span<Entry> next, Moment moment);
    /// Once their bytes have been written, makes those entries the latest.
    void commit();
    void clear();

private:
    /// Its entries follow it.
    struct Index {
        Moment moment;
        std::uint64_t count = 0;
        std::uint64_t end = 0; ///< Of all that belongs to it.
    };
    struct Extent {
        std::uint64_t begin;
        std::uint64_t end;
    };

    Index index();

    SharedMemory& memory_;
    std::vector<Extent> taken_;
    std::uint64_t planned_ = 0; ///< Where the next index is.
};

} // namespace ghost::engine

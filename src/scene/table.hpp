#pragma once

#include "scene/numbers.hpp"
#include "scene/range_set.hpp"
#include "scene/storage.hpp"

namespace ghost::scene {

/// The GPU's copy of an array, and what it lacks.
class Mirror {
public:
    Mirror(gpu::Gpu& gpu, gpu::Label kind) : gpu_(gpu), kind_(kind), storage_(gpu) {}

    /// Notes that these records have been written.
    void touch(std::uint32_t first, std::uint32_t count = 1) { changed_.add(first, count); }
    operator gpu::Buffer() const { return storage_; }

protected:
    void send(std::span<const std::byte> bytes, std::uint32_t record_bytes, bool whole);

private:
    gpu::Gpu& gpu_;
    gpu::Label kind_;
    Storage storage_;
    RangeSet changed_;
};

/// An array of records, of which only what has changed is uploaded.
template <typename Record>
class Table : public Mirror {
public:
    using Mirror::Mirror;

    /// Makes room if need be. Returns whether the record differs from the one before.
    bool set(std::uint32_t index, const Record& record) {
        if (index >= records.size()) {
            records.resize(index + 1);
        } else if (same_bits(records[index], record)) {
            return false;
        }
        records[index] = record;
        touch(index);
        return true;
    }

    /// Records at most one pass. If `whole`, the GPU's copy is not to be trusted.
    void send(bool whole) { Mirror::send(std::as_bytes(std::span(records)), sizeof(Record), whole); }

    std::vector<Record> records; ///< Whoever writes these calls `touch`.
};

} // namespace ghost::scene

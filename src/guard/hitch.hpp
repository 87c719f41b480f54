#pragma once

#include "base/json.hpp"
#include "base/posted.hpp"
#include "guard/ladder.hpp"
#include "guard/phase.hpp"

#include <optional>
#include <vector>

namespace ghost::guard {

struct Share {
    Name name;
    float ms = 0;
};

/// The costliest of the shares that it is offered, highest first.
template <std::size_t Most>
struct Costliest : Few<Share, Most> {
    void offer(std::string_view name, float ms) {
        if (this->full() && ms <= this->back().ms) {
            return;
        }
        (this->full() ? this->back() : this->push_back({})) = Share{Name(name), ms};
        std::ranges::sort(*this, std::greater(), &Share::ms);
    }
};

/// A frame that took twice its budget or more, on either processor.
struct Hitch {
    static constexpr double least_share = 2;

    std::uint64_t serial = 0; ///< Given by the ring, from 1.
    std::int64_t frame = 0;
    std::int64_t unix_us = 0; ///< When it began.
    float budget_ms = 0;
    float cpu_ms = 0; ///< All of the phases but `wait`.
    float gpu_ms = 0;
    std::array<float, phase_names.size()> phase_ms{};
    Costliest<8> cpu_nodes;
    Costliest<8> gpu_nodes;
    Costliest<16> passes;
    Steps steps;

    float frame_ms() const { return std::max(cpu_ms, gpu_ms); }
};

/// The latest hitches. One thread adds, while others, in any process, read and pin. Nobody locks or waits, and an
/// adder that dies loses only the one that it was adding. All zeros is an empty ring.
class HitchRing {
public:
    static constexpr std::size_t capacity = 32;

    struct Entry {
        Hitch hitch;
        bool pinned;
    };

    /// In place of the oldest that is not pinned. If all are, it is only counted as dropped. Allocates nothing.
    void add(Hitch hitch);

    /// Oldest first.
    std::vector<Entry> list() const;
    std::uint64_t dropped() const { return dropped_; }
    /// Returns the hitch, or nothing if the ring is empty.
    std::optional<Hitch> pin_latest();
    void unpin_all();

private:
    struct Slot {
        std::atomic<std::uint64_t> tag; ///< Twice its hitch's serial, plus 1 if that is pinned; 0 while it has none.
        Posted<Hitch> hitch;
    };

    std::array<Slot, capacity> slots_;
    std::atomic<std::uint64_t> added_;
    std::atomic<std::uint64_t> dropped_;
};

/// As "2027-01-02T14:44:30.123Z".
std::string iso_time(std::int64_t unix_us);
Json to_json(const HitchRing::Entry& entry);
/// A file in the Trace Event format, which also holds the hitches as `to_json` gives them.
Json to_trace(std::span<const HitchRing::Entry> entries);

} // namespace ghost::guard

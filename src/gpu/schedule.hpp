#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace ghost::gpu {

/// What a frame's passes touch. Passes and resources are numbered from 0, passes in the order of recording.
struct Accesses {
    struct Use {
        std::uint32_t resource;
        bool writes;
    };
    /// The kind of a resource that has memory of its own.
    static constexpr std::uint32_t lasting = UINT32_MAX;

    std::vector<std::uint32_t> kinds; ///< By resource. Transients of one kind can share memory. Small numbers.
    std::vector<Use> uses;            ///< Pass after pass.
    std::vector<std::uint32_t> ends;  ///< By pass: where its uses end.

    std::span<const Use> of(std::size_t pass) const {
        return {uses.data() + (pass > 0 ? ends[pass - 1] : 0), uses.data() + ends[pass]};
    }
};

/// Shares out the transients' memory, then sorts passes into levels. The passes of a level can run at once, and one
/// barrier between levels covers every hazard. It uses the least memory that the recorded order allows, and for that
/// memory the fewest levels. Time is linear, and planning a frame no larger than an earlier one allocates nothing.
class Schedule {
public:
    static constexpr std::uint32_t none = UINT32_MAX;

    void plan(const Accesses& accesses);

    /// By resource: which of its kind's memories a transient has, from 0. `none` if it is lasting or unused.
    std::vector<std::uint32_t> ranks;
    std::vector<std::uint32_t> levels; ///< By pass.
    std::vector<std::uint32_t> order;  ///< The passes by level, and within one as recorded.

private:
    struct Resource {
        std::uint32_t last_pass = none;
        std::uint32_t memory = none;    ///< The first resource to have the memory that this one has.
        std::uint32_t next_free = none; ///< Links the free memories of a kind.
        std::uint32_t read_from = 0;    ///< The first level that may read the memory.
        std::uint32_t write_from = 0;
    };
    struct Kind {
        std::uint32_t memories = 0;
        std::uint32_t first_free = none;
        std::uint32_t last_free = none;
    };

    void share_memory(const Accesses& accesses);
    void sort_into_levels(const Accesses& accesses);

    std::vector<Resource> resources_;
    std::vector<Kind> kinds_;
    std::vector<std::uint32_t> level_starts_;
};

} // namespace ghost::gpu

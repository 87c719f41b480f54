#include "gpu/schedule.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace ghost::gpu {

void Schedule::plan(const Accesses& accesses) {
    resources_.assign(accesses.kinds.size(), {});
    share_memory(accesses);
    sort_into_levels(accesses);
}

void Schedule::share_memory(const Accesses& accesses) {
    ranks.assign(resources_.size(), none);
    kinds_.clear();
    for (std::uint32_t resource = 0; resource < resources_.size(); ++resource) {
        if (const std::uint32_t kind = accesses.kinds[resource]; kind == Accesses::lasting) {
            resources_[resource].memory = resource;
        } else if (kind >= kinds_.size()) {
            kinds_.resize(kind + 1);
        }
    }
    for (std::uint32_t pass = 0; pass < accesses.ends.size(); ++pass) {
        for (const auto& use : accesses.of(pass)) {
            resources_[use.resource].last_pass = pass;
        }
    }

    for (std::uint32_t pass = 0; pass < accesses.ends.size(); ++pass) {
        for (const auto& use : accesses.of(pass)) {
            Resource& resource = resources_[use.resource];
            if (resource.memory != none) {
                continue;
            }
            // The memory that has been free the longest is the least likely to hold this pass back.
            Kind& kind = kinds_[accesses.kinds[use.resource]];
            if (kind.first_free == none) {
                resource.memory = use.resource;
                ranks[use.resource] = kind.memories++;
            } else {
                resource.memory = kind.first_free;
                ranks[use.resource] = ranks[resource.memory];
                kind.first_free = std::exchange(resources_[resource.memory].next_free, none);
            }
        }
        for (const auto& use : accesses.of(pass)) {
            Resource& resource = resources_[use.resource];
            if (ranks[use.resource] != none && resource.last_pass == pass) {
                resource.last_pass = none;
                Kind& kind = kinds_[accesses.kinds[use.resource]];
                (kind.first_free == none ? kind.first_free : resources_[kind.last_free].next_free) = resource.memory;
                kind.last_free = resource.memory;
            }
        }
    }
}

void Schedule::sort_into_levels(const Accesses& accesses) {
    const std::size_t passes = accesses.ends.size();
    levels.resize(passes);
    level_starts_.assign(passes, 0);
    for (std::size_t pass = 0; pass < passes; ++pass) {
        std::uint32_t level = 0;
        for (const auto& use : accesses.of(pass)) {
            const Resource& memory = resources_[resources_[use.resource].memory];
            level = std::max(level, use.writes ? memory.write_from : memory.read_from);
        }
        for (const auto& use : accesses.of(pass)) {
            Resource& memory = resources_[resources_[use.resource].memory];
            memory.write_from = std::max(memory.write_from, level + 1);
            if (use.writes) {
                memory.read_from = level + 1;
            }
        }
        levels[pass] = level;
        ++level_starts_[level];
    }

    std::exclusive_scan(level_starts_.begin(), level_starts_.end(), level_starts_.begin(), 0U);
    order.resize(passes);
    for (std::uint32_t pass = 0; pass < passes; ++pass) {
        order[level_starts_[levels[pass]]++] = pass;
    }
}

} // namespace ghost::gpu

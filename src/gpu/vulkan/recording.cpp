#include "gpu/vulkan/recording.hpp"

namespace ghost::gpu {

std::uint32_t Recording::add_resource(std::uint32_t kind, Resource resource) {
    accesses.kinds.push_back(kind);
    resources.push_back(resource);
    return count_of(resources) - 1;
}

std::uint32_t Recording::number(Allocation& allocation, Resource resource) {
    if (allocation.turn != turn) {
        allocation.turn = turn;
        allocation.resource = add_resource(Accesses::lasting, resource);
    }
    return allocation.resource;
}

void Recording::add(Label label, const Work& work, std::span<const Use> uses) {
    const std::uint32_t begin = count_of(accesses.uses);
    for (const Use& use : uses) {
        Resource& used = resources[use.resource];
        used.written |= use.writes;
        if (used.last_use > begin) {
            accesses.uses[used.last_use - 1].writes |= use.writes;
        } else {
            accesses.uses.push_back(use);
            used.last_use = count_of(accesses.uses);
        }
    }
    accesses.ends.push_back(count_of(accesses.uses));
    commands.push_back({label, owner, work});
}

void Recording::clear() {
    ++turn;
    commands.clear();
    resources.clear();
    bindings.clear();
    targets.clear();
    trees.clear();
    new_constants.clear();
    accesses.kinds.clear();
    accesses.uses.clear();
    accesses.ends.clear();
}

} // namespace ghost::gpu

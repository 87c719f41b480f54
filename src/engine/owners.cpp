#include "engine/owners.hpp"

#include "graph/element.hpp"

#include <algorithm>

namespace ghost::engine {
namespace {

std::uint32_t stage_index(const Owned& owned) { return owned.stage.index; }

} // namespace

std::vector<Owned> find_owners(graph::Evaluator& evaluator) {
    const graph::Netlist& netlist = evaluator.netlist();
    std::vector<Owned> owners;
    for (const std::uint32_t value : evaluator.handle_outputs()) {
        if (netlist.values[value].type != graph::Type::image) {
            continue;
        }
        const graph::View view = evaluator.read(value);
        if (const auto stage = view.count == 0 ? image::Wire{} : graph::load<image::Wire>(view.words)) {
            owners.push_back({stage, &netlist.nodes[netlist.values[value].node]});
        }
    }
    // A stage belongs to the first node that puts it out; later ones only pass it on.
    std::ranges::stable_sort(owners, {}, stage_index);
    owners.erase(std::ranges::unique(owners, {}, stage_index).begin(), owners.end());
    return owners;
}

const Owned* find_owner(std::span<const Owned> owners, std::uint32_t index) {
    const auto found = std::ranges::lower_bound(owners, index, {}, stage_index);
    return found != owners.end() && found->stage.index == index ? &*found : nullptr;
}

} // namespace ghost::engine

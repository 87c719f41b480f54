#include "nodes/perform/needs.hpp"

#include "graph/conversions.hpp"
#include "nodes/perform/deck.hpp"

#include <algorithm>
#include <ranges>

namespace ghost::nodes::perform {
namespace {

using namespace graph;

/// These must not miss a message or a moment, or run in a world that is not the graph's.
bool never_rests(const NodeType& type) {
    constexpr auto families =
        std::to_array<std::string_view>({"audio.", "cue.", "input.", "midi.", "osc.", "output.", "physics.",
                                         "snapshot.", "state.", "time.date", "time.schedule", "video.record"});
    return &type == &launcher_type() || &type == &relay_type() ||
           std::ranges::any_of(families, [&](std::string_view family) { return type.name.starts_with(family); });
}

class Search {
public:
    Search(const Netlist& netlist, std::span<const std::uint32_t> order, std::span<const Slot> slots)
        : needs(order.size()), always(order.size()), netlist_(netlist), order_(order), sizes_(order.size()) {
        for (std::uint32_t slot = 0; slot < slots.size(); ++slot) {
            if (const std::uint32_t node = netlist.values[slots[slot].value].node; node != none) {
                needs[node].push_back(slot);
            }
        }
    }

    /// Passes needs upstream until they settle, which only a delayed pin makes take more than one round.
    void spread() {
        for (bool changed = true; std::exchange(changed, false);) {
            for (const std::uint32_t index : order_ | std::views::reverse) {
                Need& need = needs[index];
                std::ranges::sort(need);
                need.erase(std::ranges::unique(need).begin(), need.end());
                if (const std::size_t size = always[index] ? SIZE_MAX : need.size();
                    std::exchange(sizes_[index], size) != size) {
                    pass_on(index);
                    changed = true;
                }
            }
        }
    }

    std::vector<Need> needs;
    std::vector<bool> always;

private:
    void pass_on(std::uint32_t index) {
        const Netlist::Node& node = netlist_.nodes[index];
        const bool of_deck = node.type == &mixer_type() || node.type == &picker_type();
        for (const Netlist::Input& input : netlist_.inputs_of(node)) {
            const Netlist::Value& value = netlist_.values[input.value];
            // A deck needs its images only through their slots, and a clip's sound comes and goes with its picture.
            if (value.node == none || (node.type == &launcher_type() && !always[index]) ||
                (of_deck && value.type == Type::image) ||
                (value.type == Type::sound && !netlist_.nodes[value.node].type->name.starts_with("audio."))) {
                continue;
            }
            always[value.node] = always[value.node] || always[index];
            if (!always[value.node]) {
                needs[value.node].append_range(Need(needs[index])); // A node may feed itself.
            }
        }
    }

    const Netlist& netlist_;
    std::span<const std::uint32_t> order_;
    std::vector<std::size_t> sizes_; ///< Of each need, when it was last passed on.
};

} // namespace

std::vector<Need> find_uses(const Netlist& netlist, std::span<const std::uint32_t> order, std::span<const Slot> slots) {
    Search search(netlist, order, slots);
    search.spread();
    return std::move(search.needs);
}

std::vector<Need> find_needs(const Netlist& netlist, std::span<const std::uint32_t> order,
                             std::span<const Slot> slots) {
    Search search(netlist, order, slots);
    for (const std::uint32_t index : order) {
        search.always[index] = never_rests(*netlist.nodes[index].type);
    }
    if (netlist.output != none && netlist.values[netlist.output].node != none) {
        search.always[netlist.values[netlist.output].node] = true;
    }
    search.spread();
    for (const std::uint32_t index : order) { // What no clip needs is there for its own sake.
        const Netlist::Node& node = netlist.nodes[index];
        const bool lists = node.type == &conversions::join() && netlist.values[node.first_output].type == Type::image;
        search.always[index] = search.always[index] || (search.needs[index].empty() && !lists);
    }
    search.spread();
    for (const std::uint32_t index : order) {
        if (search.always[index]) {
            search.needs[index].clear();
        }
    }
    return std::move(search.needs);
}

} // namespace ghost::nodes::perform

#include "graph/memory.hpp"

#include "graph/literal.hpp"

#include <algorithm>

namespace ghost::graph {

Memory::Memory(const Netlist& netlist, const Plan& plan) : words_(plan.word_count), spreads_(plan.spread_count) {
    slots_.reserve(netlist.values.size());
    for (std::uint32_t index = 0; index < netlist.values.size(); ++index) {
        const Netlist::Value& value = netlist.values[index];
        const Slot& slot = slots_.emplace_back(plan.places[index], width(value.type), value.in_words(), value.single);
        if (value.node == none && slot.in_words) {
            std::copy_n(&netlist.words[value.at], slot.width, &words_[slot.at]);
        } else if (value.node == none) {
            spreads_[slot.at] = netlist.spreads[value.at];
        } else if (!slot.in_words) {
            spreads_[slot.at] = spread_of(value.type);
            if (slot.single) {
                spreads_[slot.at].append("");
            }
        }
    }
}

bool Memory::update(std::uint32_t value, Spread& draft) {
    if (draft.view() == view(value)) {
        return false;
    }
    const Slot& slot = slots_[value];
    if (slot.in_words) {
        std::copy_n(draft.view().words, slot.width, &words_[slot.at]);
    } else {
        std::swap(draft, spreads_[slot.at]);
    }
    return true;
}

void Memory::take(std::uint32_t value, Memory& other, std::uint32_t other_value) {
    const Slot& slot = slots_[value];
    const View old = other.view(other_value);
    if (slot.single && old.count != 1) {
        return;
    }
    if (slot.in_words) {
        std::copy_n(old.words, slot.width, &words_[slot.at]);
    } else if (other.slots_[other_value].in_words) {
        spreads_[slot.at].append(old, 0, 1);
    } else {
        std::swap(spreads_[slot.at], other.spread(other_value));
    }
}

} // namespace ghost::graph

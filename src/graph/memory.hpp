#pragma once

#include "graph/plan.hpp"

namespace ghost::graph {

/// The current elements of every value, where the plan puts them.
class Memory {
public:
    /// Starts with the literals, and with zeros or nothing on the outputs.
    Memory(const Netlist& netlist, const Plan& plan);

    View view(std::uint32_t value) const {
        const Slot& slot = slots_[value];
        return slot.in_words ? View{&words_[slot.at], nullptr, 1, slot.width} : spreads_[slot.at].view();
    }

    double* words() { return words_.data(); }
    /// Only for a value that is not in the words.
    Spread& spread(std::uint32_t value) { return spreads_[slots_[value].at]; }

    /// Gives a value the draft's elements, and returns whether they differ. The draft is left with any content.
    bool update(std::uint32_t value, Spread& draft);

    /// Takes over what a value of the same type holds in another memory, if it fits.
    void take(std::uint32_t value, Memory& other, std::uint32_t other_value);

private:
    struct Slot {
        std::uint32_t at;
        std::uint8_t width;
        bool in_words;
        bool single;
    };

    std::vector<Slot> slots_;
    std::vector<double> words_;
    std::vector<Spread> spreads_;
};

} // namespace ghost::graph

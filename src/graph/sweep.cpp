#include "graph/sweep.hpp"

#include "base/parallel.hpp"

#include <algorithm>
#include <utility>

namespace ghost::graph {
namespace {

constexpr std::size_t scratch_words = 3072;      // 24 KiB: most of a level-1 cache.
constexpr std::size_t longest_compared = 4096;   // Elements.
constexpr std::size_t work_for_a_core = 200'000; // Words through the kernels; less is not worth waking a thread.

/// Where one pin of one node is for each tile.
struct Operand {
    enum class Place : std::uint8_t {
        memory,   ///< As long as the sweep.
        scratch,  ///< Passes between two of the nodes.
        repeated, ///< One element, with which the scratch is filled once.
        wrapped,  ///< Shorter than the sweep, and copied to the scratch for each tile.
    };
    double* words;
    std::uint32_t count;
    std::uint32_t value;
    std::uint32_t column; ///< Its scratch starts at `column * tile`.
    std::uint8_t width;
    Place place;
};

class Tiles {
public:
    Tiles(const Netlist& netlist, Memory& memory, std::size_t length)
        : netlist_(netlist), memory_(memory), length_(length) {}

    /// `results` is null for a node whose outputs only pass to later ones.
    void add(const Netlist::Node& node, Spread* const* results) {
        nodes_[node_count_++] = &node;
        for (const Netlist::Input& input : netlist_.inputs_of(node)) {
            add_input(input.value);
        }
        for (std::uint32_t output = 0; output < node.type->outputs.size(); ++output) {
            const std::uint32_t value = node.first_output + output;
            add_operand(value, results == nullptr ? nullptr : results[output]->resize(length_), 0,
                        results == nullptr ? Operand::Place::scratch : Operand::Place::memory);
        }
    }

    void run() {
        if (length_ * columns_ > scratch_words) {
            share_columns();
        }
        const auto range = [this](std::size_t begin, std::size_t end) { run(begin, end); };
        parallel_for(length_, work_for_a_core / operand_count_, std::cref(range));
    }

private:
    void add_input(std::uint32_t value) {
        for (const Operand& earlier : std::span(operands_).first(operand_count_)) {
            if (earlier.value == value && earlier.place != Operand::Place::memory) {
                operands_[operand_count_] = earlier;
                operands_[operand_count_++].place = Operand::Place::scratch;
                return;
            }
        }
        const View view = memory_.view(value);
        const auto shorter = view.count == 1 ? Operand::Place::repeated : Operand::Place::wrapped;
        add_operand(value, const_cast<double*>(view.words), view.count,
                    view.count == length_ ? Operand::Place::memory : shorter);
    }

    void add_operand(std::uint32_t value, double* words, std::uint32_t count, Operand::Place place) {
        const auto size = static_cast<std::uint8_t>(width(netlist_.values[value].type));
        operands_[operand_count_++] = {words, count, value, columns_, size, place};
        columns_ += place == Operand::Place::memory ? 0 : size;
    }

    /// Lets each result overwrite an input that nothing later reads. Fewer columns make longer tiles.
    void share_columns() {
        std::array<std::uint32_t, Plan::most_sweep_words> last_use{}; // These two are by the old column.
        std::array<std::uint32_t, Plan::most_sweep_words> moved_to{};
        std::array<bool, Plan::most_sweep_words> is_result{};
        for (std::uint32_t index = 0; index < operand_count_; ++index) {
            if (operands_[index].place != Operand::Place::memory) {
                last_use[operands_[index].column] = index;
            }
        }
        moved_to.fill(none);
        columns_ = 0;
        std::uint32_t index = 0;
        for (const Netlist::Node* node : std::span(nodes_).first(node_count_)) {
            const Operand* spent = nullptr;
            for (std::uint32_t pin = 0; pin < node->input_count + node->type->outputs.size(); ++pin, ++index) {
                Operand& operand = operands_[index];
                if (operand.place == Operand::Place::memory) {
                    continue;
                }
                const std::uint32_t old = operand.column;
                if (pin >= node->input_count && spent != nullptr && spent->width == operand.width) {
                    moved_to[old] = std::exchange(spent, nullptr)->column;
                } else if (moved_to[old] == none) {
                    moved_to[old] = std::exchange(columns_, columns_ + operand.width);
                }
                operand.column = moved_to[old];
                if (pin >= node->input_count) {
                    is_result[old] = true;
                } else if (is_result[old] && last_use[old] == index) {
                    spent = &operand;
                }
            }
        }
    }

    static void fill(const Operand& operand, std::size_t first, std::size_t count, double* scratch) {
        if (operand.count == 1 && operand.width == 1) {
            std::fill_n(scratch, count, *operand.words);
            return;
        }
        const std::size_t period = std::size_t{operand.count} * operand.width;
        std::size_t from = first % operand.count * operand.width;
        for (std::size_t at = 0; at < count * operand.width; ++at) {
            scratch[at] = operand.words[from];
            from = from + 1 == period ? 0 : from + 1;
        }
    }

    void run(std::size_t begin, std::size_t end) const {
        alignas(64) std::array<double, scratch_words> scratch; // NOLINT: written before read
        std::array<double*, Plan::most_sweep_words> pointers;  // NOLINT: written before read
        const std::size_t tile = columns_ == 0 ? length_ : scratch_words / columns_ / 8 * 8;
        std::array<std::uint16_t, Plan::most_sweep_words> moving; // NOLINT: written before read
        std::size_t moving_count = 0;
        for (std::size_t index = 0; index < operand_count_; ++index) {
            const Operand& operand = operands_[index];
            pointers[index] = operand.place == Operand::Place::memory ? nullptr : &scratch[operand.column * tile];
            if (operand.place == Operand::Place::repeated) {
                fill(operand, 0, std::min(tile, end - begin), pointers[index]);
            } else if (operand.place != Operand::Place::scratch) {
                moving[moving_count++] = static_cast<std::uint16_t>(index);
            }
        }
        for (std::size_t first = begin; first < end; first += tile) {
            const std::size_t count = std::min(tile, end - first);
            for (const std::uint16_t index : std::span(moving).first(moving_count)) {
                if (const Operand& operand = operands_[index]; operand.place == Operand::Place::wrapped) {
                    fill(operand, first, count, pointers[index]);
                } else {
                    pointers[index] = operand.words + (first * operand.width);
                }
            }
            double* const* next = pointers.data();
            for (const Netlist::Node* node : std::span(nodes_).first(node_count_)) {
                node->type->kernels.loop(next, next + node->input_count, count * node->lanes);
                next += node->input_count + node->type->outputs.size();
            }
        }
    }

    const Netlist& netlist_;
    Memory& memory_;
    std::size_t length_;
    std::array<const Netlist::Node*, Plan::most_sweep_nodes> nodes_; // NOLINT: written before read
    std::array<Operand, Plan::most_sweep_words> operands_;           // NOLINT: written before read
    std::size_t node_count_ = 0;
    std::size_t operand_count_ = 0;
    std::uint32_t columns_ = 0;
};

using Lengths = std::array<std::uint32_t, Plan::most_sweep_nodes>;
using Results = std::array<Spread*, NodeType::most_kernel_pins>;

Lengths measure(const Netlist& netlist, std::span<const std::uint32_t> nodes, const Memory& memory) {
    Lengths lengths{};
    for (std::size_t member = 0; member < nodes.size(); ++member) {
        bool empty = false;
        for (const Netlist::Input& input : netlist.inputs_of(netlist.nodes[nodes[member]])) {
            const auto from =
                static_cast<std::size_t>(std::ranges::find(nodes, netlist.values[input.value].node) - nodes.begin());
            const std::uint32_t count = from < member ? lengths[from] : memory.view(input.value).count;
            empty = empty || count == 0;
            lengths[member] = empty ? 0 : std::max(lengths[member], count);
        }
    }
    return lengths;
}

Results results_in_memory(const Netlist::Node& node, Memory& memory) {
    Results results{};
    for (std::uint32_t output = 0; output < node.type->outputs.size(); ++output) {
        results[output] = &memory.spread(node.first_output + output);
    }
    return results;
}

void store(const Netlist& netlist, const Netlist::Node& node, Memory& memory, std::uint32_t length) {
    Tiles tiles(netlist, memory, length);
    tiles.add(node, results_in_memory(node, memory).data());
    tiles.run();
}

} // namespace

bool sweep(const Netlist& netlist, std::span<const std::uint32_t> nodes, Memory& memory, std::span<Spread> drafts) {
    const Lengths lengths = measure(netlist, nodes, memory);
    const std::uint32_t length = lengths[nodes.size() - 1];
    Tiles tiles(netlist, memory, length);
    for (std::size_t member = 0; length != 0 && member + 1 < nodes.size(); ++member) {
        if (lengths[member] == length) {
            tiles.add(netlist.nodes[nodes[member]], nullptr);
        } else {
            store(netlist, netlist.nodes[nodes[member]], memory, lengths[member]); // It wraps at its own length.
        }
    }
    const Netlist::Node& last = netlist.nodes[nodes.back()];
    const bool drafted = length <= longest_compared;
    Results results = results_in_memory(last, memory);
    for (std::size_t output = 0; drafted && output < drafts.size(); ++output) {
        results[output] = &drafts[output];
    }
    tiles.add(last, results.data());
    tiles.run();
    return drafted;
}

void store_sweep(const Netlist& netlist, std::span<const std::uint32_t> nodes, Memory& memory) {
    const Lengths lengths = measure(netlist, nodes, memory);
    for (std::size_t member = 0; member + 1 < nodes.size(); ++member) {
        store(netlist, netlist.nodes[nodes[member]], memory, lengths[member]);
    }
}

} // namespace ghost::graph

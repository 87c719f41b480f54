#pragma once

#include "graph/netlist.hpp"

namespace ghost::graph {

/// The order in which a netlist runs and where its values live. All is integers; nothing in it changes.
struct Plan {
    /// What runs, or is skipped, as one.
    struct Step {
        enum class Kind : std::uint8_t {
            block, ///< Batches of pure nodes on single elements, whose outputs lie side by side in the words.
            sweep, ///< Pure nodes on spreads, all of which lead to the last. They run together, a tile at a time.
            node,  ///< Any other node.
            late,  ///< The late function of a node.
        };
        Kind kind;
        std::uint32_t first = 0; ///< In `batches` for a block, else in `members`.
        std::uint32_t count = 0;
        std::uint32_t first_word = 0; ///< A block's outputs.
        std::uint32_t word_count = 0;
        std::uint32_t first_edge = 0;
        std::uint32_t edge_count = 0;
        std::uint32_t task = none; ///< Its place in `tasks`, unless it is a block.
    };

    /// Nodes of one type and depth.
    struct Batch {
        decltype(Kernels::batch) run;
        std::uint32_t first_operand;
        std::uint32_t first_word;
        std::uint32_t count;
    };

    /// A step that has to run when part of another's output changes.
    struct Edge {
        std::uint32_t from;
        std::uint32_t to;
        std::uint32_t first; ///< A range of a block's words, from its first; or one output of a node.
        std::uint32_t count;

        auto operator<=>(const Edge&) const = default;
    };

    /// A node or a sweep, which can fail and have state.
    struct Task {
        std::uint32_t node;
        std::uint32_t step;
        std::uint32_t late_step = none;
        std::uint32_t first_draft = 0; ///< A spread for each output, to compute into.
    };

    explicit Plan(const Netlist& netlist);

    std::vector<Step> steps;
    std::vector<Batch> batches;
    std::vector<std::uint32_t> operands;
    std::vector<std::uint32_t> members;
    std::vector<Edge> edges;
    std::vector<Task> tasks;
    std::vector<std::uint32_t> step_of;                                   ///< For each node.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> literal_readers; ///< Value and step, sorted.
    std::vector<std::uint32_t> places; ///< For each value: in the words if it is `in_words()`, else in the spreads.
    std::uint32_t word_count = 0;
    std::uint32_t spread_count = 0;
    std::uint32_t draft_count = 0;

    /// A block runs whole when any of its nodes has to, so its size bounds the wasted work.
    static constexpr std::uint32_t most_block_words = 256;
    static constexpr std::uint32_t most_sweep_nodes = 32;
    /// The words that one element takes on all the pins of a sweep. One node never has more.
    static constexpr std::uint32_t most_sweep_words = 2 * NodeType::most_kernel_pins * width(Type::matrix);
};

} // namespace ghost::graph

#include "graph/plan.hpp"

#include "graph/passive.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace ghost::graph {
namespace {

using Kind = Plan::Step::Kind;

template <typename Container>
std::uint32_t size32(const Container& container) {
    return static_cast<std::uint32_t>(container.size());
}

Kind kind_of(const Netlist& netlist, const Netlist::Node& node) {
    if (!node.type->is_pure()) {
        return Kind::node;
    }
    return netlist.values[node.first_output].single ? Kind::block : Kind::sweep;
}

std::uint32_t output_words(const Netlist& netlist, const Netlist::Node& node) {
    std::uint32_t words = 0;
    for (std::uint32_t output = 0; output < node.type->outputs.size(); ++output) {
        words += width(netlist.values[node.first_output + output].type);
    }
    return words;
}

/// Still nodes first, so that they share no block with moving ones; then by depth, and pure ones by type.
std::vector<std::uint32_t> running_order(const Netlist& netlist) {
    std::vector<std::uint32_t> depths(netlist.nodes.size());
    std::unordered_map<const NodeType*, std::uint64_t> ranks;
    std::vector<std::pair<std::uint64_t, std::uint32_t>> keyed;
    keyed.reserve(netlist.nodes.size());
    for (std::uint32_t index = 0; index < netlist.nodes.size(); ++index) {
        const Netlist::Node& node = netlist.nodes[index];
        for (std::uint32_t pin = 0; pin < node.input_count; ++pin) {
            const std::uint32_t from = netlist.values[netlist.inputs[node.first_input + pin].value].node;
            if (from != none && !node.type->input(pin).is_delayed) {
                depths[index] = std::max(depths[index], depths[from] + 1);
            }
        }
        const std::uint64_t rank =
            kind_of(netlist, node) == Kind::block ? ranks.try_emplace(node.type, ranks.size() + 1).first->second : 0;
        keyed.emplace_back((std::uint64_t{node.moving} << 63) | (std::uint64_t{depths[index]} << 24) | rank, index);
    }
    std::ranges::sort(keyed);
    return {std::from_range, keyed | std::views::values};
}

/// For each pure node on spreads, the last node of its sweep. It joins a sweep that is all that reads it.
std::vector<std::uint32_t> find_sweeps(const Netlist& netlist) {
    constexpr std::uint32_t shared = none - 1;
    struct Fill {
        std::uint32_t nodes = 0;
        std::uint32_t words = 0;
    };
    std::vector<std::uint32_t> roots(netlist.nodes.size(), none); // Until a node's turn: the sweep that reads it.
    std::unordered_map<std::uint32_t, Fill> fills;
    const auto note_reader = [&](const Netlist::Node& node, std::uint32_t reader) {
        for (const Netlist::Input& input : netlist.inputs_of(node)) {
            if (const std::uint32_t from = netlist.values[input.value].node; from != none) {
                roots[from] = roots[from] == none || roots[from] == reader ? reader : shared;
            }
        }
    };
    for (const Netlist::Node& node : netlist.nodes) {
        if (kind_of(netlist, node) == Kind::node) {
            note_reader(node, shared);
        }
    }
    for (std::uint32_t index = size32(netlist.nodes); index-- > 0;) {
        const Netlist::Node& node = netlist.nodes[index];
        if (kind_of(netlist, node) != Kind::sweep) {
            continue;
        }
        std::uint32_t words = output_words(netlist, node);
        for (const Netlist::Input& input : netlist.inputs_of(node)) {
            words += width(netlist.values[input.value].type);
        }
        std::uint32_t& root = roots[index];
        if (root >= shared || netlist.nodes[root].moving != node.moving ||
            fills[root].nodes == Plan::most_sweep_nodes || fills[root].words + words > Plan::most_sweep_words) {
            root = index;
        }
        fills[root].nodes += 1;
        fills[root].words += words;
        note_reader(node, root);
    }
    return roots;
}

class Planner {
public:
    Planner(const Netlist& netlist, Plan& plan) : netlist_(netlist), plan_(plan) {}

    void run() {
        plan_.step_of.resize(netlist_.nodes.size());
        plan_.places.assign(netlist_.values.size(), none);
        const std::vector<std::uint32_t> order = running_order(netlist_);
        const std::vector<std::uint32_t> roots = find_sweeps(netlist_);
        std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> sweeps;
        for (const std::uint32_t index : order) {
            const Kind kind = kind_of(netlist_, netlist_.nodes[index]);
            if (kind == Kind::block) {
                add_to_block(index);
            } else if (kind == Kind::node) {
                add_task(kind, {&index, 1});
            } else {
                std::vector<std::uint32_t>& members = sweeps[roots[index]];
                members.push_back(index);
                if (roots[index] == index) {
                    add_task(kind, members);
                }
            }
        }
        for (Plan::Task& task : plan_.tasks) {
            if (netlist_.nodes[task.node].type->late) {
                task.late_step = size32(plan_.steps);
                plan_.steps.emplace_back(plan_.steps[task.step]).kind = Kind::late;
            }
        }
        for (const std::uint32_t index : order) {
            connect(index);
        }
        for (std::uint32_t value = 0; value < netlist_.values.size(); ++value) {
            place(value);
        }
        merge_edges();
        std::ranges::sort(plan_.literal_readers);
    }

private:
    /// Gives a value its place, if it has none yet. Values that are used together thus lie together.
    std::uint32_t place(std::uint32_t index) {
        std::uint32_t& at = plan_.places[index];
        const Netlist::Value& value = netlist_.values[index];
        if (at == none) {
            at = value.in_words() ? std::exchange(plan_.word_count, plan_.word_count + width(value.type))
                                  : plan_.spread_count++;
        }
        return at;
    }

    void place_outputs(std::uint32_t index) {
        const Netlist::Node& node = netlist_.nodes[index];
        plan_.step_of[index] = size32(plan_.steps) - 1;
        for (std::uint32_t output = 0; output < node.type->outputs.size(); ++output) {
            place(node.first_output + output);
        }
    }

    void add_to_block(std::uint32_t index) {
        const Netlist::Node& node = netlist_.nodes[index];
        const std::uint32_t words = output_words(netlist_, node);
        if (plan_.steps.empty() || plan_.steps.back().kind != Kind::block || node.moving != block_moves_ ||
            plan_.steps.back().word_count + words > Plan::most_block_words) {
            plan_.steps.push_back(
                {.kind = Kind::block, .first = size32(plan_.batches), .first_word = plan_.word_count});
            block_moves_ = node.moving;
        }
        Plan::Step& step = plan_.steps.back();
        if (step.count == 0 || plan_.batches.back().run != node.type->kernels.batch) {
            plan_.batches.push_back({node.type->kernels.batch, operand_count_, plan_.word_count, 0});
            ++step.count;
        }
        plan_.batches.back().count += node.lanes;
        operand_count_ += node.lanes * node.input_count;
        step.word_count += words;
        place_outputs(index);
    }

    void add_task(Kind kind, std::span<const std::uint32_t> members) {
        plan_.steps.push_back(
            {.kind = kind, .first = size32(plan_.members), .count = size32(members), .task = size32(plan_.tasks)});
        plan_.tasks.push_back(
            {.node = members.back(), .step = size32(plan_.steps) - 1, .first_draft = plan_.draft_count});
        plan_.draft_count += size32(netlist_.nodes[members.back()].type->outputs);
        plan_.members.append_range(members);
        std::ranges::for_each(members, [this](std::uint32_t member) { place_outputs(member); });
    }

    void connect(std::uint32_t index) {
        const Netlist::Node& node = netlist_.nodes[index];
        const auto inputs = netlist_.inputs_of(node);
        const Plan::Step& step = plan_.steps[plan_.step_of[index]];
        for (std::uint32_t lane = 0; step.kind == Kind::block && lane < node.lanes; ++lane) {
            for (const Netlist::Input& input : inputs) {
                plan_.operands.push_back(place(input.value) + lane);
            }
        }
        for (std::uint32_t pin = 0; pin < inputs.size(); ++pin) {
            if (const Pin& input = node.type->input(pin); !is_passive(input)) {
                add_edge(inputs[pin].value, input.is_delayed ? plan_.tasks[step.task].late_step : plan_.step_of[index]);
            }
        }
    }

    void add_edge(std::uint32_t index, std::uint32_t to) {
        const Netlist::Value& value = netlist_.values[index];
        if (value.node == none) {
            plan_.literal_readers.emplace_back(index, to);
        } else if (const std::uint32_t from = plan_.step_of[value.node]; from == to) {
            return;
        } else if (plan_.steps[from].kind == Kind::block) {
            plan_.edges.push_back({from, to, place(index) - plan_.steps[from].first_word, width(value.type)});
        } else {
            plan_.edges.push_back({from, to, index - netlist_.nodes[value.node].first_output, 1});
        }
    }

    void merge_edges() {
        std::ranges::sort(plan_.edges);
        std::vector<Plan::Edge> merged;
        for (const Plan::Edge& edge : plan_.edges) {
            Plan::Step& step = plan_.steps[edge.from];
            if (step.edge_count != 0 && merged.back().to == edge.to &&
                edge.first <= merged.back().first + merged.back().count) {
                merged.back().count = edge.first + edge.count - merged.back().first;
                continue;
            }
            step.first_edge = step.edge_count++ == 0 ? size32(merged) : step.first_edge;
            merged.push_back(edge);
        }
        plan_.edges = std::move(merged);
    }

    const Netlist& netlist_;
    Plan& plan_;
    std::uint32_t operand_count_ = 0;
    bool block_moves_ = false;
};

} // namespace

Plan::Plan(const Netlist& netlist) { Planner(netlist, *this).run(); }

} // namespace ghost::graph

#include "image/plan.hpp"

#include <algorithm>
#include <ranges>

namespace ghost::image {
namespace {

/// In place of a node's number, while what it reads is being added.
constexpr std::uint32_t pending = Plan::none - 1;

bool is_constant(const Plan::Node& node) {
    static const Operator& solid = find_operator("solid");
    return node.kind() == Kind::empty || node.record->structure.op == &solid;
}

} // namespace

void Plan::build(Stages& stages, std::span<const Wire> roots, bool fuse, bool shed) {
    shed_ = shed;
    nodes.clear();
    groups.clear();
    node_of_.clear();
    uses_.clear();
    for (const Wire root : roots) {
        add_tree(stages, root);
    }
    demands_.assign(nodes.size(), {});
    for (const Wire root : roots) {
        demands_[node_of(root)].in_memory = true;
        demands_[node_of(root)].linear = stages[root].tapped;
    }
    for (auto index = static_cast<std::uint32_t>(nodes.size()); index-- > 0;) {
        join_group(index, fuse);
    }
    list_members_and_readers();
}

void Plan::add_tree(Stages& stages, Wire root) {
    const auto visit = [&](Wire wire) {
        if (wire && node_of(wire) == none) {
            node_of_.resize(std::max(node_of_.size(), wire.index + std::size_t{1}), none);
            node_of_[wire.index] = pending;
            visits_.push_back({wire, 0});
        }
    };
    visit(root);
    while (!visits_.empty()) {
        const Wire wire = visits_.back().wire;
        Record& record = stages[wire];
        const std::uint32_t input = visits_.back().next_input++;
        if (input < record.structure.inputs.size() && !record.left_out) {
            visit(source(stages, record.structure.inputs[input]));
        } else {
            add_node(stages, wire, record);
            visits_.pop_back();
        }
    }
}

Wire Plan::source(Stages& stages, Wire input) const {
    // The second wire follows at half the speed, and is met only in a ring.
    Wire behind = input;
    for (bool follows = false; shed_ && input && stages[input].sheddable(); follows = !follows) {
        input = stages[input].structure.inputs.front();
        behind = follows ? stages[behind].structure.inputs.front() : behind;
        if (input == behind) {
            return {};
        }
    }
    return input;
}

void Plan::add_node(Stages& stages, Wire wire, Record& record) {
    Node node{.wire = wire, .record = &record, .first_use = static_cast<std::uint32_t>(uses_.size())};
    node.moving = record.restless;
    const auto add_use = [&](bool same_pixel) {
        const Wire wired = record.structure.inputs[node.use_count++];
        const Wire input = source(stages, wired);
        node.bypasses |= input != wired;
        // Stages whose nodes failed keep their old inputs, and can so close a ring. It is cut here.
        const std::uint32_t used = input && node_of(input) != pending ? node_of(input) : none;
        uses_.push_back({used, access(node, same_pixel, used)});
        node.moving |= used != none && nodes[used].moving;
    };
    if (node.kind() == Kind::pixels) {
        for (const Parameter& parameter : record.structure.op->parameters) {
            if (parameter.is_image()) {
                add_use(parameter.is_pixel());
            }
        }
    }
    while (node.kind() == Kind::painted && node.use_count < record.structure.inputs.size()) {
        add_use(false);
    }
    node_of_[wire.index] = static_cast<std::uint32_t>(nodes.size());
    nodes.push_back(node);
}

Access Plan::access(const Node& reader, bool same_pixel, std::uint32_t node) const {
    if (!same_pixel) {
        return Access::stretched;
    }
    if (node == none || is_constant(nodes[node])) {
        return Access::constant;
    }
    return nodes[node].record->extent.size == reader.record->extent.size ? Access::direct : Access::stretched;
}

void Plan::join_group(std::uint32_t index, bool fuse) {
    Node& node = nodes[index];
    const Demand& demand = demands_[index];
    const bool pixels = node.kind() == Kind::pixels;
    if ((!pixels && node.kind() != Kind::painted) || (demand.group == none && !demand.in_memory)) {
        return;
    }
    const Operator* op = node.record->structure.op;
    const std::uint32_t weight = node.weight();
    const auto fits = [&](const Group& group) {
        // What is still stays out of what moves, so that it can be kept.
        const Node& root = nodes[group.root];
        return group.weight + weight <= most_weight && node.moving == root.moving &&
               node.record->extent == root.record->extent;
    };
    if (fuse && pixels && !demand.in_memory && fits(groups[demand.group])) {
        node.group = demand.group;
    } else {
        node.group = static_cast<std::uint32_t>(groups.size());
        groups.push_back({index});
    }
    groups[node.group].weight += weight;
    ++groups[node.group].member_count;
    node.form = pixels && !demand.linear ? op->gives : Form::linear;

    for (const Use& use : uses(node)) {
        if (use.node != none && use.access != Access::constant) {
            Demand& asked = demands_[use.node];
            asked.linear |= use.access == Access::stretched;
            asked.in_memory |= asked.linear || (asked.group != none && asked.group != node.group);
            asked.group = node.group;
        }
    }
}

void Plan::list_members_and_readers() {
    for (const Use& use : uses_) {
        if (use.node != none) {
            ++nodes[use.node].reader_count;
        }
    }
    std::uint32_t total = 0;
    for (Node& node : nodes) {
        node.first_reader = total;
        total += std::exchange(node.reader_count, 0);
    }
    readers_.resize(total);
    total = 0;
    for (Group& group : groups) {
        group.first_member = total;
        total += std::exchange(group.member_count, 0);
    }
    members_.resize(total);

    for (std::uint32_t index = 0; index < nodes.size(); ++index) {
        if (nodes[index].group != none) {
            Group& group = groups[nodes[index].group];
            members_[group.first_member + group.member_count++] = index;
        }
        for (const Use& use : uses(nodes[index])) {
            if (use.node != none) {
                Node& read = nodes[use.node];
                readers_[read.first_reader + read.reader_count++] = index;
            }
        }
    }
}

void Plan::write_recipe(const Group& group, Recipe& recipe) const {
    recipe.steps.clear();
    recipe.operands.clear();
    std::vector<std::uint32_t> read; // The node of each operand.
    for (const std::uint32_t member : members(group)) {
        const Operator& op = *nodes[member].record->structure.op;
        recipe.steps.push_back(&op);
        for (const auto& [parameter, use] :
             std::views::zip(op.parameters | std::views::filter(&Parameter::is_image), uses(nodes[member]))) {
            if (!parameter.is_pixel()) {
                continue;
            }
            read.push_back(use.node);
            if (use.access == Access::constant) {
                recipe.operands.push_back({Access::constant});
                continue;
            }
            const bool inside = nodes[use.node].group == nodes[member].group;
            const std::span<const std::uint32_t> among = inside ? members(group) : read;
            const auto source = static_cast<std::uint16_t>(std::ranges::find(among, use.node) - among.begin());
            recipe.operands.push_back({inside ? Access::member : use.access, nodes[use.node].form, source});
        }
    }
    recipe.linearize = nodes[group.root].form != recipe.steps.back()->gives;
    recipe.block = 1;
}

} // namespace ghost::image

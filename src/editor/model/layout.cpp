#include "editor/model/graph.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ghost::editor {
namespace {

constexpr float column_step = shape::width + 64;
constexpr float gap = 24;

/// Lays out the nodes that need it, from those that nothing reads back to their sources.
class Layout {
public:
    Layout(std::span<Node> nodes, std::span<const Wire> wires)
        : nodes_(nodes), readers_(nodes.size()), columns_(nodes.size(), unseen), leaders_(nodes.size()) {
        std::ranges::iota(leaders_, 0U);
        for (const Wire& wire : wires) {
            if (!nodes[wire.from].laid_out && !nodes[wire.to].laid_out) {
                readers_[wire.from].push_back(&wire);
                leaders_[leader(wire.from)] = leader(wire.to);
            }
        }
    }

    /// Returns the box round them, which starts at the origin.
    Box run() {
        std::vector<std::vector<std::uint32_t>> parts;
        std::unordered_map<std::uint32_t, std::size_t> part_of;
        for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
            if (!nodes_[node].laid_out) {
                find_column(node);
                const std::size_t part = part_of.try_emplace(leader(node), parts.size()).first->second;
                parts.resize(std::max(parts.size(), part + 1));
                parts[part].push_back(node);
            }
        }
        std::vector<Box> boxes;
        float area = 0;
        float shelf_width = 0;
        for (std::vector<std::uint32_t>& part : parts) {
            const ImVec2 size = boxes.emplace_back(arrange(part)).grown(gap).size();
            area += size.x * size.y;
            shelf_width = std::max(shelf_width, size.x);
        }
        shelf_width = std::max(shelf_width, std::sqrt(area * 2));
        Box all;
        ImVec2 next;
        for (std::size_t part = 0; part < parts.size(); ++part) {
            if (next.x + boxes[part].size().x > shelf_width) {
                next = {0, all.high.y + (2 * gap)};
            }
            for (const std::uint32_t node : parts[part]) {
                nodes_[node].position += next - boxes[part].low;
            }
            all = all.with({next, next + boxes[part].size()});
            next.x += boxes[part].size().x + (2 * gap);
        }
        return all;
    }

private:
    static constexpr int unseen = -2;
    static constexpr int open = -1;

    std::uint32_t leader(std::uint32_t node) {
        while (leaders_[node] != node) {
            node = leaders_[node] = leaders_[leaders_[node]];
        }
        return node;
    }

    /// One further left than any reader. A wire that closes a ring does not count.
    void find_column(std::uint32_t first) {
        struct Visit {
            std::uint32_t node;
            std::size_t next = 0;
        };
        for (std::vector<Visit> visits(columns_[first] == unseen ? 1 : 0, {first}); !visits.empty();) {
            const std::uint32_t node = visits.back().node;
            columns_[node] = open;
            if (const std::size_t next = visits.back().next++; next < readers_[node].size()) {
                if (const std::uint32_t reader = readers_[node][next]->to; columns_[reader] == unseen) {
                    visits.push_back({reader});
                }
                continue;
            }
            int column = 0;
            for (const Wire* wire : readers_[node]) {
                column = std::max(column, columns_[wire->to] + 1);
            }
            columns_[node] = column;
            visits.pop_back();
        }
    }

    /// Where the node's wires would be level, on the whole.
    float wanted_top(std::uint32_t node) const {
        float sum = 0;
        float count = 0;
        for (const Wire* wire : readers_[node]) {
            if (columns_[wire->to] < columns_[node]) {
                const Node& reader = nodes_[wire->to];
                sum += reader.position.y + wire->end.y + static_cast<float>(wire->index) -
                       (reader.pictured && nodes_[node].pictured ? shape::picture + shape::header
                                                                 : nodes_[node].height / 2);
                ++count;
            }
        }
        return count == 0 ? 0 : sum / count;
    }

    /// Moves a column's nodes, as little as it can, until none overlaps the next: pooling adjacent violators.
    void spread_out(std::span<std::uint32_t> column) {
        struct Run {
            float sum; ///< Of the tops that its nodes want for it.
            float height;
            std::size_t count;

            float top() const { return sum / static_cast<float>(count); }
        };
        std::ranges::stable_sort(column, {}, [&](std::uint32_t node) { return nodes_[node].box().center().y; });
        std::vector<Run> runs;
        for (const std::uint32_t node : column) {
            Run run{nodes_[node].position.y, nodes_[node].height + gap, 1};
            for (; !runs.empty() && runs.back().top() + runs.back().height > run.top(); runs.pop_back()) {
                const Run& above = runs.back();
                run = {above.sum + run.sum - (above.height * static_cast<float>(run.count)), above.height + run.height,
                       above.count + run.count};
            }
            runs.push_back(run);
        }
        auto node = column.begin();
        for (const Run& run : runs) {
            float top = std::round(run.top());
            for (std::size_t member = 0; member < run.count; ++member, ++node) {
                nodes_[*node].position.y = std::exchange(top, top + nodes_[*node].height + gap);
            }
        }
    }

    Box arrange(std::vector<std::uint32_t>& part) {
        std::ranges::stable_sort(part, {}, [&](std::uint32_t node) { return columns_[node]; });
        for (auto first = part.begin(); first != part.end();) {
            const int column = columns_[*first];
            const auto end =
                std::find_if(first, part.end(), [&](std::uint32_t node) { return columns_[node] != column; });
            std::for_each(first, end, [&](std::uint32_t node) {
                nodes_[node].position = {static_cast<float>(-column) * column_step, wanted_top(node)};
            });
            spread_out({std::exchange(first, end), end});
        }
        return std::accumulate(part.begin(), part.end(), nodes_[part[0]].box(),
                               [&](const Box& box, std::uint32_t node) { return box.with(nodes_[node].box()); });
    }

    std::span<Node> nodes_;
    std::vector<std::vector<const Wire*>> readers_;
    std::vector<int> columns_; ///< Counted from the right.
    std::vector<std::uint32_t> leaders_;
};

/// Beside a node that it is wired to, or else under everything; and then down until it is clear.
ImVec2 find_room(std::span<const Node> nodes, std::span<const Wire> wires, ImVec2 size) {
    std::vector<Box> taken;
    for (const Node& node : nodes) {
        if (node.laid_out) {
            taken.push_back(node.box().grown(gap / 2));
        }
    }
    if (taken.empty()) {
        return {};
    }
    const Box all = std::ranges::fold_left(taken, taken[0], &Box::with);
    ImVec2 place(all.low.x + (gap / 2), all.high.y + gap);
    for (const Wire& wire : wires) {
        if (nodes[wire.from].laid_out != nodes[wire.to].laid_out) {
            place = nodes[wire.from].laid_out
                        ? nodes[wire.from].position + ImVec2(column_step, 0)
                        : nodes[wire.to].position - ImVec2(size.x + column_step - shape::width, 0);
            break;
        }
    }
    std::ranges::sort(taken, {}, [](const Box& box) { return box.low.y; });
    for (const Box& box : taken) {
        place.y = box.meets({place, place + size}) ? box.high.y + (gap / 2) : place.y;
    }
    return place;
}

} // namespace

void lay_out(std::span<Node> nodes, std::span<const Wire> wires) {
    if (std::ranges::all_of(nodes, &Node::laid_out)) {
        return;
    }
    const ImVec2 place = find_room(nodes, wires, Layout(nodes, wires).run().size());
    for (Node& node : nodes) {
        if (!std::exchange(node.laid_out, true)) {
            node.position += place;
        }
    }
}

} // namespace ghost::editor

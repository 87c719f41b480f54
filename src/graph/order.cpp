#include "graph/order.hpp"

#include <fmt/format.h>

namespace ghost::graph {
namespace {

struct Visit {
    std::uint32_t item;
    std::uint32_t pin = 0;
    std::uint32_t wire = 0;
};

/// `visits` holds the cycle's nodes, each fed by the next, and the last by the first.
std::string describe_cycle(const Outline& outline, std::span<const Visit> visits) {
    constexpr std::size_t most_named = 24;
    std::string text = "wires form a cycle: " + outline.path(visits[0].item);
    for (std::size_t step = 1; step < visits.size() && step < most_named; ++step) {
        text += " -> " + outline.path(visits[visits.size() - step].item);
    }
    if (visits.size() > most_named) {
        text += fmt::format(" -> ({} more)", visits.size() - most_named);
    }
    return fmt::format("{} -> {}; pass it through a flow.delay or an image.feedback", text,
                       outline.path(visits[0].item));
}

} // namespace

std::vector<std::uint32_t> order_items(Outline& outline) {
    constexpr std::uint32_t done = none - 1;
    std::vector<std::uint32_t> order;
    order.reserve(outline.items.size());
    std::vector<std::uint32_t> places(outline.items.size(), none); // In `stack`, while an item is there.
    std::vector<Visit> stack;
    for (std::uint32_t root = 0; root < outline.items.size(); ++root) {
        if (places[root] == none) {
            places[root] = 0;
            stack.push_back({root});
        }
        while (!stack.empty()) {
            Visit& visit = stack.back();
            const Outline::Item& item = outline.items[visit.item];
            if (item.type == nullptr || visit.pin == item.type->inputs.size()) {
                places[visit.item] = done;
                order.push_back(visit.item);
                stack.pop_back();
                continue;
            }
            Outline::Source& source = outline.sources[item.first_source + visit.pin];
            if (visit.wire >= source.wire_count || item.type->inputs[visit.pin].is_delayed) {
                ++visit.pin;
                visit.wire = 0;
                continue;
            }
            const std::uint32_t from = outline.wires[source.first_wire + visit.wire++].item;
            if (places[from] == none) {
                places[from] = static_cast<std::uint32_t>(stack.size());
                stack.push_back({from});
            } else if (places[from] != done) {
                outline.report(source.written_in, source.input,
                               describe_cycle(outline, std::span(stack).subspan(places[from])));
                source.wire_count = 0;
            }
        }
    }
    return order;
}

} // namespace ghost::graph

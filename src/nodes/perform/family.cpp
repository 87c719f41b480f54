#include "nodes/perform/family.hpp"

#include "graph/netlist.hpp"
#include "nodes/perform/deck.hpp"
#include "nodes/perform/perform.hpp"

#include <fmt/format.h>

namespace ghost::nodes {

void add_perform(graph::Registry& registry) {
    using namespace perform;
    for (const auto add : {add_cue_followers, add_cue_list, add_date, add_deck, add_machine, add_schedule,
                           add_snapshots, add_timeline}) {
        add(registry);
    }
}

namespace perform {

void prepare(Netlist& netlist) {
    const auto has = [&](std::string_view name) {
        return std::ranges::any_of(netlist.nodes, [name](const auto& node) { return node.type->name == name; });
    };
    if (has("time.date")) {
        load_zones();
    }
    if (has(deck_name)) {
        stage_decks(netlist);
    }
}

void give_one_of(Spread& output, std::size_t count, Integer index) {
    Out<bool>(output).fill(static_cast<Integer>(count), [index](std::size_t at) { return std::cmp_equal(at, index); });
}

void check_keys(std::size_t keys, std::size_t values) {
    if (values != keys && values != 1) {
        throw Setback(fmt::format("it has {} keys, but {} values", keys, values));
    }
}

double ease(Curve curve, double share) {
    share = share < 1 - time_slack ? saturate(share) : 1;
    switch (curve) {
    case Curve::smooth:
        return values::smooth(share);
    case Curve::step:
        return std::floor(share);
    case Curve::in:
        return share * share;
    case Curve::out:
        return share * (2 - share);
    default:
        return share;
    }
}

void mix(std::span<double> to, const double* a, const double* b, double share) {
    for (std::size_t word = 0; word < to.size(); ++word) {
        to[word] = share == 0 ? a[word] : values::mix(a[word], b[word], share);
    }
}

} // namespace perform
} // namespace ghost::nodes

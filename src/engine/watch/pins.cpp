#include "engine/watch/pins.hpp"

#include "engine/elements.hpp"
#include "engine/watch/arguments.hpp"
#include "graph/literal.hpp"

#include <fmt/format.h>

namespace ghost::engine {
namespace {

constexpr std::size_t most_pins = 1024;
constexpr std::size_t most_text_bytes = 256;
/// The words that one call copies, and the elements that it may have worked out again.
constexpr std::size_t most_words = 32'768;
constexpr std::size_t most_recomputed = 32'768;

struct Reading {
    std::optional<graph::Type> type; ///< Nothing if there is no such pin.
    std::size_t count = 0;
    std::optional<graph::Spread> first;
};

bool may_be_unstored(const graph::Netlist& netlist, std::uint32_t value) {
    const graph::Netlist::Value& stored = netlist.values[value];
    return stored.node != graph::none && !stored.single && netlist.nodes[stored.node].type->is_pure();
}

/// Reading a spread from the middle of a sweep runs the sweep again, so this finds its length from what feeds it.
std::size_t length_of(graph::Evaluator& evaluator, std::uint32_t value, std::size_t& visits) {
    const graph::Netlist& netlist = evaluator.netlist();
    if (!may_be_unstored(netlist, value)) {
        return evaluator.read(value).count;
    }
    std::size_t length = 0;
    for (const graph::Netlist::Input& input : netlist.inputs_of(netlist.nodes[netlist.values[value].node])) {
        if (visits != 0 && input.value != graph::none) {
            length = std::max(length, length_of(evaluator, input.value, --visits));
        }
    }
    return length;
}

} // namespace

std::move_only_function<Reply()> read_pins(graph::Evaluator& evaluator, const Call& call) {
    const graph::Netlist& netlist = evaluator.netlist();
    const auto limit = static_cast<std::size_t>(call.integer("limit").value_or(4));
    std::vector<Reading> readings;
    std::size_t words = 0;
    std::size_t recomputed = 0;
    for (const std::string& pin : strings_of(call, "pins", most_pins)) {
        Reading& reading = readings.emplace_back();
        if (!netlist.has_output(pin)) {
            continue;
        }
        const std::uint32_t value = netlist.find_output(pin);
        const graph::Type type = reading.type.emplace(netlist.values[value].type);
        std::size_t visits = 64;
        reading.count = length_of(evaluator, value, visits);
        const std::size_t work = may_be_unstored(netlist, value) ? reading.count : 0;
        if (graph::is_handle(type) || visits == 0 || recomputed + work > most_recomputed || words > most_words) {
            continue;
        }
        recomputed += work;
        const graph::View view = evaluator.read(value);
        reading.count = view.count;
        std::size_t taken = 0;
        while (taken < std::min<std::size_t>(view.count, limit) &&
               (view.text == nullptr || view.string(taken).size() <= most_text_bytes)) {
            words += view.text == nullptr ? view.width : view.string(taken).size() / 4;
            ++taken;
        }
        reading.first.emplace(graph::spread_of(type)).append(view, 0, taken);
    }
    return [readings = std::move(readings)] {
        std::string list;
        for (const auto& [type, count, first] : readings) {
            list += list.empty() ? "" : ",";
            list += !type ? "null"
                          : fmt::format(R"({{"type":"{}","count":{}{}}})", graph::name(*type), count,
                                        first ? R"(,"value":)" + elements_text(first->view(), *type) : "");
        }
        return Reply{fmt::format(R"({{"pins":[{}]}})", list)};
    };
}

} // namespace ghost::engine

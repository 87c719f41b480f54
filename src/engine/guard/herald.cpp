#include "engine/guard/herald.hpp"

#include "engine/guard/replies.hpp"
#include "engine/message.hpp"
#include "graph/netlist.hpp"

#include <nlohmann/json.hpp>

#include <ranges>

namespace ghost::engine {
namespace {

using guard::Step;

/// The same node on the same processor, or that node as it is when nothing is cut.
CutNode counterpart(std::span<const CutNode> nodes, const CutNode& node) {
    const auto found = std::ranges::find_if(
        nodes, [&](const CutNode& other) { return other.key == node.key && other.on_cpu == node.on_cpu; });
    return found != nodes.end() ? *found : CutNode{.name = node.name, .key = node.key, .on_cpu = node.on_cpu};
}

} // namespace

Herald::Herald(GuardBoard& board, std::function<void(std::string)> send)
    : board_(board), send_(std::move(send)), status_(board.status.read()) {
    const Decisions decisions = board.decisions.read();
    at_ceiling_ = {decisions.gpu.at_ceiling, decisions.cpu.at_ceiling};
}

std::vector<CutNode> Herald::name_nodes(const Decisions& decisions, const graph::Netlist& netlist) const {
    std::vector<CutNode> nodes;
    for (const auto* state : {&decisions.gpu, &decisions.cpu}) {
        for (const guard::Cut& cut : state->cuts) {
            CutNode node{{}, cut.node(), cut.scale(), cut.period(), state == &decisions.cpu};
            node.name = nodes_ ? counterpart(*nodes_, node).name : node.name; // It may have left the show since.
            if (node.name.view().empty()) {
                const auto found = std::ranges::find(netlist.nodes, node.key, &graph::Netlist::Node::key);
                node.name = guard::Name(found != netlist.nodes.end() ? netlist.path(found->entry) : "");
            }
            nodes.push_back(node);
        }
    }
    return nodes;
}

void Herald::event(std::string_view kind, Json details) const {
    details.update({{"level", name(status_.level)}, {"frame", frame_}});
    send_(Message{Message::Kind::event, {kind, to_text(details)}}.pack());
}

void Herald::tell_nodes(std::span<const CutNode> nodes) {
    const auto tell_change = [&](const CutNode& before, const CutNode& after) {
        const auto say = [&](bool worse, std::string_view step) {
            Json details{{"step", step}};
            details.update(to_json(after));
            event(worse ? "degraded" : "recovered", std::move(details));
        };
        if (after.scale != before.scale) {
            say(after.scale < before.scale, "node_resolution");
        }
        if (after.period != before.period) {
            say(after.period > before.period, "node_rate");
        }
    };
    const std::span<const CutNode> told = nodes_ ? *nodes_ : nodes;
    for (const CutNode& before : told) {
        tell_change(before, counterpart(nodes, before));
    }
    for (const CutNode& after : nodes) {
        if (const CutNode before = counterpart(told, after); before.scale == 1 && before.period == 1) {
            tell_change(before, after);
        }
    }
}

void Herald::tell(const Decisions& decisions, double budget_ms, const graph::Netlist& netlist, std::int64_t frame) {
    std::vector<CutNode> nodes = name_nodes(decisions, netlist);
    const GuardStatus before =
        std::exchange(status_, {.level = std::max(level_of(decisions.gpu), level_of(decisions.cpu)),
                                .node_count = nodes.size(),
                                .presets = decisions.presets,
                                .budget_ms = budget_ms});
    for (const guard::Policy::Taken& taken : decisions.gpu.taken) {
        status_.steps.push_back(taken.step);
    }
    for (std::size_t index = 0; index < nodes.size() && !status_.nodes.full(); ++index) {
        status_.nodes.push_back(nodes[index]);
    }
    // First, so that whoever hears an event finds it in the status.
    board_.decisions.post(decisions);
    board_.status.post(status_);

    frame_ = frame;
    for (const Step step : before.steps | std::views::reverse) {
        if (!std::ranges::contains(status_.steps, step)) {
            event("recovered", {{"step", name(step)}});
        }
    }
    const auto tell_taken = [&](bool after_nodes) {
        for (const Step step : status_.steps) {
            if (!std::ranges::contains(before.steps, step) &&
                (step == Step::emergency_present && step == status_.steps.back()) == after_nodes) {
                event("degraded", {{"step", name(step)}});
            }
        }
    };
    tell_taken(false);
    tell_nodes(nodes);
    tell_taken(true);
    nodes_ = std::move(nodes);

    for (const bool on_cpu : {false, true}) {
        const bool at_ceiling = (on_cpu ? decisions.cpu : decisions.gpu).at_ceiling;
        if (!std::exchange(at_ceiling_[on_cpu ? 1 : 0], at_ceiling) && at_ceiling) {
            event("tripwire_at_ceiling", {{"step", status_.steps.empty() ? Json() : Json(name(status_.steps.back()))},
                                          {"on", on_cpu ? "cpu" : "gpu"}});
        }
    }
    if (status_.presets.refused() && before.presets != status_.presets) {
        event("preset_refused", refusal_of(status_.presets));
    }
}

} // namespace ghost::engine

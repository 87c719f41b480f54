#include "engine/catalog.hpp"
#include "engine/elements.hpp"
#include "engine/host.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

/// How a Host reads pins, and lets files declare them without ever waiting for one.
namespace ghost::engine {
namespace {

bool declares_outputs(const graph::Netlist& netlist) {
    return netlist.declared && std::ranges::any_of(netlist.declared->nodes, [](const graph::DeclaredNode& node) {
               return node.base->declarer->has_outputs;
           });
}

} // namespace

void Host::relink_through(Relinker relinker) {
    relinker_ = std::move(relinker);
    engine_.relink_through([this] {
        Program program = relinker_(engine_.pin_requests().take(), Patience::exact);
        if (!program.evaluator) {
            return false;
        }
        load(std::move(program), false);
        install();
        return true;
    });
}

bool Host::pins_settled() {
    if (!(next_.evaluator ? *next_.evaluator : engine_.evaluator()).netlist().declared) {
        return true;
    }
    with_edits();
    return !engine_.assets().pending() && !engine_.uploading() && !engine_.pin_requests().waiting();
}

void Host::attend_to_pins() {
    for (const Call& waiting : std::exchange(awaiting_pins_, {})) {
        call(waiting);
    }
    if (engine_.pin_requests().untaken()) {
        relinker_(engine_.pin_requests().take(), Patience::live);
    }
}

void Host::remember_pins() {
    if (ran_current_ && standing_.paused && standing_.timeline.frames_run() != 0 &&
        (next_.evaluator || !engine_.evaluator().up_to_date())) {
        engine_.evaluator().remember();
    }
}

graph::Evaluator& Host::with_edits() {
    remember_pins();
    install();
    engine_.evaluator().evaluate();
    return engine_.evaluator();
}

graph::Evaluator& Host::last_run() {
    graph::Evaluator* ran = ran_current_ ? &engine_.evaluator() : ran_.evaluator.get();
    return ran == nullptr || standing_.timeline.frames_run() == 0 ? with_edits() : *ran;
}

std::optional<Reply> Host::read_pin(const Call& call) {
    const std::string pin = call.string("pin").value_or("");
    graph::Evaluator* ran = &last_run();
    // The last frame that ran had no such pin if its node is new, and there is no such frame before the first.
    if (!ran->netlist().has_output(pin) || standing_.timeline.frames_run() == 0 || (!ran_current_ && !ran_.evaluator)) {
        ran = &with_edits();
        if (declares_outputs(ran->netlist()) && (standing_.paused || !ran->netlist().has_output(pin)) &&
            !pins_settled()) {
            awaiting_pins_.push_back(call);
            return std::nullopt;
        }
    }
    graph::Evaluator& evaluator = *ran;
    const std::uint32_t value = evaluator.netlist().find_output(pin);
    reply_later(call, [page = ElementPage(evaluator.recall(value), evaluator.netlist().values[value].type,
                                          call.integer("offset").value_or(0),
                                          call.integer("limit").value_or(INT64_MAX))] { return Reply{page.json()}; });
    return std::nullopt;
}

std::optional<Reply> Host::list_pins(const Call& call) {
    if (!pins_settled()) {
        awaiting_pins_.push_back(call);
        return std::nullopt;
    }
    const graph::Netlist& netlist = (next_.evaluator ? *next_.evaluator : engine_.evaluator()).netlist();
    return Reply{to_text(describe_types(std::array{&netlist.type_of(call.string("node").value_or(""))}))};
}

} // namespace ghost::engine

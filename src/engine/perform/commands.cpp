#include "engine/perform/commands.hpp"

#include "engine/elements.hpp"
#include "engine/host.hpp"
#include "engine/session.hpp"
#include "graph/conversions.hpp"
#include "nodes/perform/order.hpp"
#include "nodes/perform/rows.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace ghost::engine {
namespace {

using Kind = Parameter::Kind;
using Effect = Command::Effect;
using Answer = std::optional<Reply>;
using nodes::perform::Order;
using Verb = Order::Verb;

constexpr std::int64_t far = 1'000'000'000;
constexpr Parameter node{"node", Kind::string, "Its name. It may be left out if the show has only one."};

const graph::Netlist& netlist_of(Session& session) { return session.show().checker().netlist(); }

Reply send(Session& session, const Performer& performer, std::span<const Order> orders) {
    control::Events events;
    std::ranges::for_each(orders, [&](const Order& order) { order.add_to(events, performer.node().key); });
    session.order(events);
    return {to_text({{"node", performer.path()}})};
}

void need_one_of(const Call& call, std::initializer_list<std::string_view> names) {
    if (std::ranges::count_if(names,
                              [&](auto name) { return !call.json(name).empty() && call.json(name) != "false"; }) != 1) {
        std::string list;
        std::ranges::for_each(names,
                              [&](auto name) { list += fmt::format("{}\"{}\"", list.empty() ? "" : ", ", name); });
        fail("{} needs exactly one of {}", call.command().name, list);
    }
}

std::int64_t count_wires(const graph::Netlist& netlist, std::uint32_t value) {
    const std::uint32_t from = netlist.values[value].node;
    if (from == graph::none || netlist.nodes[from].type != &graph::conversions::join()) {
        return 1;
    }
    std::int64_t count = 0;
    for (const graph::Netlist::Input& input : netlist.inputs_of(netlist.nodes[from])) {
        count += count_wires(netlist, input.value);
    }
    return count;
}

Answer launch(Session& session, const Call& call) {
    const Performer deck(netlist_of(session), call, "deck.play");
    need_one_of(call, {"clip", "name", "step", "stop"});
    const std::int64_t count = deck.literal("clips") ? 0 : count_wires(netlist_of(session), deck.input("clips"));
    const auto name = call.string("name");
    const auto clip = name ? static_cast<std::int64_t>(deck.place("names", *name)) : call.integer("clip").value_or(-1);
    if (clip >= count) {
        fail("\"{}\" has {} clips, counted from 0, and so no clip {}", deck.path(), count, clip);
    }
    const auto step = call.integer("step");
    return send(
        session, deck,
        {{{step ? Verb::step : Verb::launch, static_cast<double>(step.value_or(clip)), call.flag("now") ? 1.0 : 0.0}}});
}

/// The `number` of a call, if it is 0 or the list has such a cue.
double cue_number(const Performer& list, const Call& call) {
    const double number = call.number("number").value_or(0);
    const std::optional<graph::View> rows = list.literal("cues");
    for (std::size_t row = 0; rows && number != 0; ++row) {
        if (row == rows->count) {
            fail("\"{}\" has no cue {}", list.path(), number);
        }
        if (nodes::perform::to_number(nodes::perform::Words(rows->string(row)).peek()) == number) {
            break;
        }
    }
    return number;
}

Answer go(Session& session, const Call& call) {
    const Performer list(netlist_of(session), call, "cue.list");
    if (call.number("number") == 0) {
        fail("there is no cue 0 to run; cue_jump goes to before the first");
    }
    return send(session, list, {{{Verb::go, cue_number(list, call)}}});
}

Answer jump(Session& session, const Call& call) {
    const Performer list(netlist_of(session), call, "cue.list");
    need_one_of(call, {"number", "back"});
    return send(session, list, {{{call.flag("back") ? Verb::back : Verb::jump, cue_number(list, call)}}});
}

Answer control_timeline(Session& session, const Call& call) {
    const Performer timeline(netlist_of(session), call, "timeline.play");
    std::vector<Order> orders;
    if (const auto position = call.number("seek")) {
        orders.push_back({Verb::seek, *position});
    }
    if (!call.json("play").empty()) {
        orders.push_back({Verb::play, call.flag("play") ? 1.0 : 0.0});
    }
    if (orders.empty()) {
        fail(R"(timeline_control needs "play" or "seek")");
    }
    return send(session, timeline, orders);
}

Answer recall(Session& session, const Call& call) {
    const Performer bank(netlist_of(session), call, "snapshot.bank");
    need_one_of(call, {"name", "index"});
    const auto name = call.string("name");
    const double index = name ? static_cast<double>(bank.place("names", *name)) : call.number("index").value_or(0);
    if (const auto names = bank.literal("names"); names && names->count > 1 && index >= names->count) {
        fail("\"{}\" has {} snapshots, counted from 0, and so no snapshot {}", bank.path(), names->count, index);
    }
    return send(session, bank, {{{Verb::recall, index, call.number("duration").value_or(-1)}}});
}

Answer enter(Session& session, const Call& call) {
    const Performer machine(netlist_of(session), call, "state.machine");
    return send(session, machine,
                {{{Verb::enter, static_cast<double>(machine.place("states", call.string("state").value_or("")))}}});
}

Answer tell_status(Host& host, const Call& call) {
    constexpr auto types = std::to_array<std::string_view>(
        {"deck.play", "cue.list", "timeline.play", "snapshot.bank", "state.machine", "time.schedule"});
    graph::Evaluator& evaluator = host.last_run();
    const graph::Netlist& netlist = evaluator.netlist();
    const std::optional<std::string> name = call.string("node");
    if (name && !std::ranges::contains(types, netlist.type_of(*name).name)) {
        fail("\"{}\" is a {}; use pin_get", *name, netlist.type_of(*name).name);
    }
    std::string list;
    for (std::uint32_t index = 0; index < netlist.entries.size(); ++index) {
        const graph::Netlist::Entry& entry = netlist.entries[index];
        if (entry.type == nullptr || !std::ranges::contains(types, entry.type->name) ||
            (name && netlist.path(index) != *name)) {
            continue;
        }
        list += fmt::format(R"({}{{"node":{},"type":"{}")", list.empty() ? "" : ",", to_text(netlist.path(index)),
                            entry.type->name);
        for (std::uint32_t value = entry.first_value; const graph::Pin& pin : entry.type->outputs) {
            if (const graph::View view = evaluator.recall(value++);
                pin.single && !is_handle(pin.type) && view.count == 1) {
                const std::string text = elements_text(view, pin.type);
                list += fmt::format(R"(,"{}":{})", pin.name, std::string_view(text).substr(1, text.size() - 2));
            }
        }
        list += '}';
    }
    if (list.size() > most_reply_bytes) {
        fail(R"(there are too many to tell of at once; give "node")");
    }
    return Reply{fmt::format(R"({{"frame":{},"nodes":[{}]}})", evaluator.frame().index, list)};
}

} // namespace

std::vector<Command> perform_commands() {
    return {
        {"perform_status",
         "How each deck, cue list, timeline, snapshot bank, state machine and schedule stands after the last frame "
         "that "
         "ran: `nodes` has an object for each, with its `node`, its `type` and its outputs by name. The commands for "
         "those nodes act on the next frame that runs, exactly once, even if the engine restarts meanwhile.",
         Effect::reads,
         {{"node", Kind::string, "Only this one."}},
         nullptr,
         tell_status},
        {"deck_launch",
         "Launches a clip of a deck.play, on the next beat or bar as its `quantize` says.",
         Effect::changes,
         {node,
          {"clip", Kind::integer, "The clip, from 0."},
          {"name", Kind::string, "Or one of the deck's `names`."},
          {"step", Kind::integer, "Or the clip that is so many further on: 1 for the next.", false, -far, far},
          {"stop", Kind::boolean, "Or nothing."},
          {"now", Kind::boolean, "Do not wait for the beat."}},
         launch},
        {"cue_go",
         "Runs the next cue of a cue.list, with its fades, triggers and follow-ons.",
         Effect::changes,
         {node, {"number", Kind::number, "This cue instead. Values that the cues between would have set fade in too."}},
         go},
        {"cue_jump",
         "Puts a cue.list on a cue as if that had run long ago. Every cue.value takes what it would have there; "
         "nothing "
         "fades or fires, and a follow-on waits for cue_go.",
         Effect::changes,
         {node,
          {"number", Kind::number, "The cue, or 0 for before the first."},
          {"back", Kind::boolean, "Or the cue before the one that it is on."}},
         jump},
        {"timeline_control",
         "Plays, pauses or moves a timeline.play.",
         Effect::changes,
         {node,
          {"play", Kind::boolean, "True plays and false pauses, until its `play` pin next changes."},
          {"seek", Kind::number, "A position to go to."}},
         control_timeline},
        {"timeline_key",
         "Adds, changes or removes a key of a timeline.track, keeping its lists in step, as one edit that can be "
         "undone.",
         Effect::changes,
         {node,
          {"time", Kind::number, "The key's position.", true, -far, far},
          {"value", Kind::list, R"(A list of the one value, such as [0.5], [[1, 0, 0, 1]] or ["text"].)"},
          {"curve", Kind::string, "From this key to the next. By default as it is, or as from the key before."},
          {"handles", Kind::list, "For a bezier: [x1, y1, x2, y2]."},
          {"remove", Kind::boolean, "Remove the key instead."}},
         set_key},
        {"snapshot_recall",
         "Morphs the parameters of a snapshot.bank to a snapshot.",
         Effect::changes,
         {node,
          {"name", Kind::string, "One of the bank's `names`."},
          {"index", Kind::integer, "Or its place, from 0."},
          {"duration", Kind::number, "In place of the bank's."}},
         recall},
        {"snapshot_capture",
         "Writes what the parameters of a snapshot.bank are now into the show, as a snapshot, in one edit that can be "
         "undone. Replies with its `index`, and the snapshot.value `nodes` that hold it.",
         Effect::changes,
         {node,
          {"name", Kind::string, "A new name adds a snapshot, and one that exists is replaced.", true},
          {"pins", Kind::list,
           R"(Inputs to add to the bank, each "node.input". Each is wired through a new snapshot.value, whose `value` takes over what it was set or wired to.)"}},
         check_capture,
         read_parameters,
         write_snapshot},
        {"state_set",
         "Puts a state.machine in a state.",
         Effect::changes,
         {node, {"state", Kind::string, "One of its `states`.", true}},
         enter},
    };
}

} // namespace ghost::engine

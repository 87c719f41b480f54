// The commands that write keys and snapshots into the show.
#include "base/nearest.hpp"
#include "engine/elements.hpp"
#include "engine/host.hpp"
#include "engine/perform/commands.hpp"
#include "engine/session.hpp"
#include "graph/subpatch.hpp"
#include "nodes/perform/rewiring.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace ghost::engine {
namespace {

using graph::Netlist;
using graph::Type;
using nodes::perform::find_pin;

Json elements(const graph::View& view, Type type) { return Json::parse(elements_text(view, type)); }

Json set_input(const std::string& node, const std::string& input, Json value) {
    return {{"op", "add"},
            {"path", (Json::json_pointer("/nodes") / node / "inputs" / input).to_string()},
            {"value", std::move(value)}};
}

/// Throws Error unless it is one of the show's own nodes. Null if the input is not set.
const show::Input* written(Session& session, std::string_view node, std::string_view input) {
    const auto index = session.show().document().find(node);
    if (!index) {
        fail("\"{:.80}\" is not one of the show's own nodes", node);
    }
    const std::span inputs = session.show().document().node(*index).inputs;
    const auto found = std::ranges::find(inputs, input, &show::Input::name);
    return found == inputs.end() ? nullptr : &*found;
}

/// The elements of an input that is not wired, with choices by name.
Json column(Session& session, const Performer& performer, std::string_view pin) {
    const std::optional<graph::View> view = performer.literal(pin);
    if (!view) {
        fail(R"("{}.{}" is wired, and so cannot be written)", performer.path(), pin);
    }
    Json list = elements(*view, session.show().checker().netlist().values[performer.input(pin)].type);
    const std::span pins = performer.node().type->inputs;
    if (const std::span choices = pins[find_pin(pins, pin)].choices; !choices.empty()) {
        std::ranges::for_each(list, [&](Json& element) { element = choices[element.get<std::size_t>()]; });
    }
    return list;
}

/// The inputs of a snapshot.value that stands in for an input, which it then has to be wired to.
Json parameter_for(Session& session, const std::string& node, const std::string& input) {
    const Netlist& netlist = session.show().checker().netlist();
    const show::Input* set = written(session, node, input);
    const bool inside = netlist.type_of(node).name == graph::subpatch::use;
    const Netlist::Entry* entry = netlist.entry_of(inside ? fmt::format("{}/{}", node, input) : node);
    const std::uint32_t pin = inside ? 0 : find_pin(entry->type->inputs, input);
    if (entry == nullptr || entry->type == nullptr || pin == graph::none ||
        (inside && entry->type->name != graph::subpatch::input)) {
        Nearest nearest(input);
        std::ranges::for_each(netlist.type_of(node).inputs,
                              [&](const graph::Pin& other) { nearest.offer(other.name); });
        fail(R"("{}" has no input "{:.80}"{})", node, input, nearest.hint());
    }
    const Netlist::Setting& setting = netlist.settings[entry->first_setting + pin];
    const graph::Pin& kind = setting.pin != nullptr ? *setting.pin : entry->type->inputs[pin];
    const bool wired = set != nullptr && set->form == show::Input::Form::wires;
    if (kind.is_file || graph::is_handle(kind.type) || kind.type == Type::trigger ||
        (!wired && setting.pin == nullptr)) {
        fail(R"("{}.{}" holds nothing that a snapshot can keep)", node, input);
    }
    Json value = wired ? Json::array() : elements(netlist.literal(setting.value), netlist.values[setting.value].type);
    for (const std::string_view source : wired ? set->strings : std::span<const std::string_view>()) {
        value.push_back({{"from", source}});
    }
    Json inputs{{"value", value.size() == 1 && !value[0].is_array() ? value[0] : value}, {"values", Json::array()}};
    if (kind.type == Type::boolean || kind.type == Type::choice) {
        inputs["mix"] = false;
    }
    return inputs;
}

bool is_captured(Session& session, std::string_view node, std::string_view input) {
    const show::Document& document = session.show().document();
    const show::Input* set = written(session, node, input);
    if (set == nullptr || set->form != show::Input::Form::wires || set->strings.size() != 1) {
        return false;
    }
    const auto index = document.find(set->strings[0]);
    return index && document.node(*index).type == "snapshot.value";
}

/// Both of a capture's patches are one step of undo.
std::string gesture(const Call& call) { return fmt::format("capture {}", call.id()); }

} // namespace

std::optional<Reply> set_key(Session& session, const Call& call) {
    const Performer track(session.show().checker().netlist(), call, "timeline.track");
    const double time = call.number("time").value_or(0);
    Json times = written(session, track.path(), "times") == nullptr ? Json::array() : column(session, track, "times");
    const auto place =
        std::ranges::find_if(times, [&](const Json& other) { return other.get<double>() >= time; }) - times.begin();
    const bool exists = std::cmp_less(place, times.size()) && times[place] == time;
    const auto given = [&](std::string_view name) {
        return call.json(name).empty() ? Json() : Json::parse(call.json(name));
    };
    const Json value = given("value");
    if (call.flag("remove") ? !exists || times.size() == 1 : (value.is_null() ? !exists : value.size() != 1)) {
        fail("{}", !call.flag("remove") ? R"(a key needs a "value", as a list of one element such as [0.5])"
                                        : (exists ? "a track needs one key" : "there is no key at that time"));
    }
    Json patch = Json::array();
    const std::size_t count = times.size();
    for (const auto& [pin, element] :
         {std::pair("times", Json(time)), std::pair("values", value.is_null() ? value : value[0]),
          std::pair("curve", given("curve")), std::pair("handles", given("handles"))}) {
        const Json short_list = column(session, track, pin);
        if (element.is_null() && short_list.size() <= 1) {
            continue; // It stands for every key.
        }
        Json list = Json::array();
        for (std::size_t key = 0; key < count; ++key) {
            list.push_back(short_list.empty() ? element : short_list[key % short_list.size()]);
        }
        if (call.flag("remove")) {
            list.erase(place);
        } else if (!exists) {
            const std::size_t before = std::max<std::ptrdiff_t>(place - 1, 0);
            list.insert(list.begin() + place, element.is_null() ? short_list[before % short_list.size()] : element);
        } else if (!element.is_null()) {
            list[place] = element;
        }
        patch.push_back(set_input(track.path(), pin, std::move(list)));
    }
    const std::string node = track.path(); // The patch ends its netlist.
    session.show().patch(call.request().client, to_text(patch), "");
    return Reply{to_text({{"node", node}, {"index", place}, {"revision", session.show().revision()}})};
}

std::optional<Reply> check_capture(Session& session, const Call& call) {
    const Performer bank(session.show().checker().netlist(), call, "snapshot.bank");
    written(session, bank.path(), "names");
    column(session, bank, "names");
    if (call.string("name") == "") {
        fail("a snapshot needs a name");
    }
    Json patch = Json::array();
    std::set<std::string> taken;
    for (const Json& pin : call.json("pins").empty() ? Json::array() : Json::parse(call.json("pins"))) {
        const std::string text = pin.is_string() ? pin.get<std::string>() : "";
        if (!text.contains('.')) {
            fail(R"(each of "pins" must be "node.input", not {:.80})", to_text(pin));
        }
        const std::string node = text.substr(0, text.rfind('.'));
        const std::string input = text.substr(node.size() + 1);
        if (is_captured(session, node, input) || !taken.insert(text).second) {
            continue;
        }
        std::string stem = fmt::format("{}_{}_snapshot", node, input);
        std::ranges::replace(stem, '.', '_');
        std::string name = stem;
        for (int suffix = 2; session.show().document().find(name) || !taken.insert(name).second; ++suffix) {
            name = fmt::format("{}{}", stem, suffix);
        }
        Json inputs{{"bank", {{"from", bank.path()}}}};
        inputs.update(parameter_for(session, node, input));
        patch.push_back({{"op", "add"},
                         {"path", (Json::json_pointer("/nodes") / name).to_string()},
                         {"value", {{"type", "snapshot.value"}, {"inputs", inputs}}}});
        patch.push_back(set_input(node, input, {{"from", name}}));
    }
    if (!patch.empty()) {
        session.show().patch(call.request().client, to_text(patch), gesture(call));
    }
    return std::nullopt;
}

std::optional<Reply> read_parameters(Host& host, const Call& call) {
    graph::Evaluator& evaluator = host.with_edits();
    const Netlist& netlist = evaluator.netlist();
    const std::uint32_t bank = Performer(netlist, call, "snapshot.bank").node().first_output;
    std::string list;
    for (const Netlist::Node& node : netlist.nodes) {
        if (node.type->name == "snapshot.value" && netlist.inputs_of(node)[0].value == bank) {
            const Type type = netlist.values[node.first_output].type;
            list +=
                fmt::format(R"({}{{"node":{},"now":{},"values":{}}})", list.empty() ? "" : ",",
                            to_text(netlist.path(node.entry)), elements_text(evaluator.read(node.first_output), type),
                            elements_text(evaluator.read(netlist.inputs_of(node)[2].value), type));
        }
    }
    return Reply{fmt::format(R"({{"parameters":[{}]}})", list)};
}

Reply write_snapshot(Session& session, const Call& call, const Reply& parameters) {
    const Performer bank(session.show().checker().netlist(), call, "snapshot.bank");
    const std::string name = call.string("name").value_or("");
    Json names = written(session, bank.path(), "names") == nullptr ? Json::array() : column(session, bank, "names");
    const std::size_t index = bank.find("names", name).value_or(names.size());
    names[index] = name;
    Json patch = Json::array({set_input(bank.path(), "names", names)});
    Json nodes = Json::array();
    for (Json read = Json::parse(parameters.json); Json& parameter : read["parameters"]) {
        const std::string node = parameter["node"];
        const Json& now = parameter["now"];
        const show::Input* set = session.show().document().find(node) ? written(session, node, "values") : nullptr;
        if (!session.show().document().find(node) || now.empty() ||
            (set != nullptr && set->form == show::Input::Form::wires)) {
            continue;
        }
        Json values = set == nullptr ? Json::array() : std::move(parameter["values"]);
        while (values.size() < names.size() * now.size()) { // Snapshots from before it joined get this value too.
            values.push_back(now[values.size() % now.size()]);
        }
        std::ranges::copy(now, values.begin() + static_cast<std::ptrdiff_t>(index * now.size()));
        patch.push_back(set_input(node, "values", std::move(values)));
        nodes.push_back(node);
    }
    if (nodes.empty()) {
        fail(R"("{}" has no parameters; give "pins")", bank.path());
    }
    session.show().patch(call.request().client, to_text(patch), gesture(call));
    return {to_text({{"index", index}, {"nodes", nodes}, {"revision", session.show().revision()}})};
}

} // namespace ghost::engine

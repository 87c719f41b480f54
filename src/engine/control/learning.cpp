#include "base/nearest.hpp"
#include "control/live.hpp"
#include "engine/control/commands.hpp"
#include "engine/host.hpp"
#include "engine/session.hpp"
#include "graph/outside_text.hpp"
#include "graph/subpatch.hpp"
#include "io/midi/status.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace ghost::engine {
namespace {

using graph::Type;
namespace midi = io::midi;

/// The input that is to be mapped.
struct Target {
    const show::Node* node;
    std::string input;
    const show::Input* written = nullptr;
    graph::Pin pin; ///< A plain number, if only the edit can tell what it is.
};

Target find_target(Session& session, const Call& call) {
    const show::Document& document = session.show().document();
    const std::string name = call.string("pin").value_or("");
    const std::size_t dot = name.rfind('.');
    const auto index = dot == std::string::npos ? std::nullopt : document.find(name.substr(0, dot));
    if (!index) {
        fail(R"("pin" must be "node.input", for one of the show's own nodes, not "{:.80}")", name);
    }
    Target target{&document.node(*index), name.substr(dot + 1)};
    if (const auto written = std::ranges::find(target.node->inputs, target.input, &show::Input::name);
        written != target.node->inputs.end()) {
        target.written = &*written;
    }
    const graph::NodeType* type = session.show().checker().netlist().entries[*index].type;
    if (type == nullptr) {
        fail("\"{}\" is of no known type", target.node->name);
    }
    Nearest nearest(target.input);
    for (const graph::Pin& pin : type->inputs) {
        if (pin.name != target.input) {
            nearest.offer(pin.name);
        } else if (pin.is_file || graph::is_handle(pin.type) || pin.type == Type::matrix) {
            fail("\"{}\" takes a {}, which no control can give", name, pin.is_file ? "file" : graph::name(pin.type));
        } else {
            target.pin = pin;
            return target;
        }
    }
    if (type->name != graph::subpatch::use && type->declarer == nullptr) {
        fail(R"("{}" has no input "{:.80}"{})", target.node->name, target.input, nearest.hint());
    }
    return target;
}

/// Without ALSA's numbers at its end, which change when the device is plugged in again.
std::string lasting_name(std::string port) {
    const std::size_t last_word = port.find_last_not_of("0123456789:");
    if (last_word != std::string::npos && port[last_word] == ' ' && port.find(':', last_word) != std::string::npos) {
        port.resize(last_word);
    }
    return port;
}

/// The node that hears it, with no range yet.
Json node_for(const control::Learned& learned) {
    if (learned.status == 0) {
        return {{"type", "osc.in"}, {"inputs", {{"address", learned.name}}}};
    }
    Json inputs{{"port", lasting_name(learned.name)}, {"channel", midi::channel(learned.status)}};
    const std::uint8_t kind = midi::kind(learned.status);
    if (kind <= midi::controller) {
        inputs[kind == midi::controller ? "number" : "note"] = learned.number;
    }
    if (learned.fine) {
        inputs["mode"] = "14bit";
    }
    constexpr std::array types{"midi.note", "", "midi.cc", "midi.program", "midi.pressure", "midi.bend"};
    return {{"type", types.at((kind - midi::note_on) >> 4)}, {"inputs", inputs}};
}

double present_value(const Target& target) {
    const show::Input* written = target.written;
    if (written != nullptr && written->form == show::Input::Form::strings && written->strings.size() == 1) {
        const auto choice = std::ranges::find(target.pin.choices, written->strings[0]);
        return choice == target.pin.choices.end() ? 0 : static_cast<double>(choice - target.pin.choices.begin());
    }
    return written != nullptr && !written->numbers.empty() ? written->numbers[0] : target.pin.value[0];
}

void add_range(Json& node, const Target& target, const Call& call) {
    const graph::Pin& pin = target.pin;
    const double value = present_value(target);
    const bool bounded = std::isfinite(pin.low) && std::isfinite(pin.high);
    // Each choice gets an equal share of the travel.
    const double top = pin.type == Type::choice ? static_cast<double>(pin.choices.size()) - 0.001
                                                : (bounded ? pin.high : std::max(1.0, 2 * value));
    const double bottom = bounded ? pin.low : std::min(0.0, 2 * value);
    Json& inputs = node["inputs"];
    if (node["type"] != "midi.program") {
        inputs["low"] = call.number("low").value_or(std::min(bottom, value));
        inputs["high"] = call.number("high").value_or(std::max(top, value));
    }
    if (node["type"] != "midi.note") {
        inputs["value"] = value;
    }
    if (node["type"] == "midi.cc" && call.flag("takeover")) {
        inputs["takeover"] = true;
    }
}

/// Fits the node to the input, and returns the output to wire, with its dot.
std::string_view fit(Json& node, const Target& target, const Call& call) {
    const std::string type = node["type"];
    if (target.pin.type == Type::trigger) {
        return type == "midi.note" ? ".on" : (type == "midi.cc" || type == "osc.in" ? ".pressed" : ".received");
    }
    if (target.pin.type == Type::string && type == "osc.in") {
        const bool has_text = target.written != nullptr && target.written->form == show::Input::Form::strings;
        node["type"] = graph::outside_text;
        node["inputs"]["initial"] =
            has_text && !target.written->strings.empty() ? target.written->strings[0] : target.pin.text;
        return "";
    }
    add_range(node, target, call);
    return graph::is_vector(target.pin.type) && type == "osc.in" ? ".vector" : "";
}

/// Learning an input again replaces the node that was made for it.
std::string name_for(const Target& target, const show::Document& document) {
    std::string stem = fmt::format("{}_{}_control", target.node->name, target.input);
    std::ranges::replace(stem, '.', '_');
    const show::Input* written = target.written;
    if (written != nullptr && written->form == show::Input::Form::wires && written->strings.size() == 1) {
        const std::string_view source = written->strings[0].substr(0, written->strings[0].rfind('.'));
        const auto index = source.starts_with(stem) ? document.find(source) : std::nullopt;
        if (index &&
            (document.node(*index).type.starts_with("midi.") || document.node(*index).type.starts_with("osc."))) {
            return std::string(source);
        }
    }
    std::string name = stem;
    for (int suffix = 2; document.find(name); ++suffix) {
        name = fmt::format("{}{}", stem, suffix);
    }
    return name;
}

} // namespace

std::optional<Reply> check_learnable(Session& session, const Call& call) {
    find_target(session, call);
    if (const std::string from = call.string("from").value_or("osc"); from != "osc" && from != "midi") {
        fail(R"("from" must be "midi" or "osc", not "{:.80}")", from);
    }
    return std::nullopt;
}

std::optional<Reply> await_control(Host& host, const Call& call) {
    const std::int64_t ms = call.integer("wait_ms").value_or(30'000);
    const auto done = [&host, id = call.id(), ms](const std::optional<control::Learned>& learned) {
        host.reply(id, learned ? Reply{to_text(node_for(*learned))}
                               : Reply{.error = fmt::format("no control was moved within {} ms", ms)});
    };
    host.controls().receiver().learn(call.id(), {call.string("from") != "osc", call.string("from") != "midi",
                                                 Clock::now() + std::chrono::milliseconds(ms), done});
    return std::nullopt;
}

Reply map_control(Session& session, const Call& call, const Reply& learned) {
    const Target target = find_target(session, call); // The show may have changed meanwhile.
    Json node = Json::parse(learned.json);
    const std::string name = name_for(target, session.show().document());
    const std::string source = name + std::string(fit(node, target, call));
    const Json::json_pointer nodes("/nodes");
    const Json patch{{{"op", "add"}, {"path", (nodes / name).to_string()}, {"value", node}},
                     {{"op", "add"},
                      {"path", (nodes / std::string(target.node->name) / "inputs" / target.input).to_string()},
                      {"value", {{"from", source}}}}};
    session.show().patch(call.request().client, to_text(patch), "");
    return {to_text({{"node", name}, {"patch", patch}, {"revision", session.show().revision()}})};
}

} // namespace ghost::engine

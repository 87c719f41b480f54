#include "engine/control/commands.hpp"

#include "control/live.hpp"
#include "engine/host.hpp"

#include <nlohmann/json.hpp>

namespace ghost::engine {
namespace {

using Kind = Parameter::Kind;
using Effect = Command::Effect;

constexpr std::int64_t far = Parameter{}.most;

Json to_json(const std::map<std::string, io::MidiPorts>& names) {
    Json list = Json::array();
    for (const auto& [name, ports] : names) {
        list.push_back({{"port", name}, {"connected", ports.connected}, {"others", ports.others}});
    }
    return list;
}

std::optional<Reply> control_status(Host& host, const Call&) {
    constexpr std::array recording{"off", "on", "failed", "failed"};
    control::Live& live = host.controls();
    const control::Bulletin::Facts facts = live.bulletin().facts();
    const auto or_null = [](std::string_view text) { return text.empty() ? Json() : Json(text); };
    return Reply{to_text({{"osc",
                           {{"listening", or_null(facts.osc_address)},
                            {"packets", facts.osc_packets},
                            {"last_address", or_null(facts.last_osc)},
                            {"refused", facts.osc_refused},
                            {"last_refusal", or_null(facts.osc_refusal)}}},
                          {"midi", {{"inputs", to_json(facts.midi_inputs)}, {"outputs", to_json(facts.midi_outputs)}}},
                          {"thinned", live.inbox().thinned()},
                          {"recording", recording.at(std::to_underlying(live.recording()))}})};
}

} // namespace

std::vector<Command> control_commands() {
    return {
        {"control_status",
         "How the devices stand: where OSC is heard, how many packets have come and been refused, and for each MIDI "
         "port that a node names, the ports that it is `connected` to and the `others` that there are.",
         Effect::reads,
         {},
         nullptr,
         control_status},
        {"control_input",
         "Acts as a device: sends the show an OSC or MIDI message, a key or the mouse. The next frame that runs has "
         "it.",
         Effect::changes,
         {{"osc", Kind::string, "An OSC address."},
          {"values", Kind::list, "Its arguments: numbers, booleans and strings."},
          {"midi", Kind::list, "The bytes of a channel message, such as [176, 7, 100]."},
          {"port", Kind::string, "The name of the port that it comes from, which must match a node's `port`."},
          {"key", Kind::string, R"(A key, such as "a" or "space".)"},
          {"button", Kind::string, "A mouse button: left, middle or right."},
          {"down", Kind::boolean, "Whether the key or button goes down or up. By default it is tapped."},
          {"mouse", Kind::list, "Where the pointer goes: x and y, from 0 to 1 across the picture from its top left."},
          {"window", Kind::list,
           "The width and height of a window that holds the picture; `mouse` is then in its pixels."},
          {"wheel", Kind::number, "Notches away from the user.", false, -far, far}},
         nullptr,
         inject_input},
        {"control_learn",
         "Waits for the next MIDI or OSC control to be moved, and wires it to an input through a new node, as one edit "
         "that can be undone. Replies with that `node`. The input keeps its value until the control moves again.",
         Effect::changes,
         {{"pin", Kind::string, R"("node.input".)", true},
          {"from", Kind::string, R"("midi" or "osc". By default either.)"},
          {"low", Kind::number, "What the bottom of the control gives. By default that of the input's range.", false,
           -far, far},
          {"high", Kind::number, "Likewise its top.", false, -far, far},
          {"takeover", Kind::boolean, "A MIDI controller has no effect until it reaches the input's value."},
          {"wait_ms", Kind::integer, "How long to wait; 30000 by default.", false, 1, 3'600'000}},
         check_learnable,
         await_control,
         map_control},
        {"state_hash",
         "The `state_hash` of the last frame that ran, as `render --report` gives it: of every node's state and "
         "outputs, "
         "and of the picture. Pause first.",
         Effect::reads,
         {},
         nullptr,
         [](Host& host, const Call& call) { return host.screenshot(call); }},
    };
}

} // namespace ghost::engine

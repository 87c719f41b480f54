#include "engine/devices.hpp"

#include "base/process.hpp"
#include "engine/host.hpp"
#include "io/audio/devices.hpp"
#include "io/midi/bridge.hpp"

#include <nlohmann/json.hpp>

namespace ghost::engine {

Json find_devices() {
    const Clock::time_point deadline = Clock::now() + std::chrono::seconds(5);
    const std::string no_port = "\n"; // So that none is connected.
    io::MidiBridge midi_inputs("in", no_port);
    io::MidiBridge midi_outputs("out", no_port);
    Json found{{"audio_inputs", Json::array()}, {"audio_outputs", Json::array()}};
    for (const audio::DeviceInfo& device : audio::list_devices()) {
        found[device.direction == audio::Direction::input ? "audio_inputs" : "audio_outputs"].push_back(
            {{"name", device.name},
             {"id", device.id},
             {"channels", device.channels},
             {"rate", device.rate},
             {"default", device.is_default}});
    }
    for (const auto& [key, bridge] : {std::pair("midi_inputs", &midi_inputs), {"midi_outputs", &midi_outputs}}) {
        while (!bridge->ports().known && wait_for(bridge->descriptor(), POLLIN, deadline)) {
            bridge->next();
        }
        Json& ports = found[key] = Json::array();
        for (const std::string& name : bridge->ports().others) {
            ports.push_back({{"name", name}});
        }
    }
    return found;
}

Command devices_command() {
    return {
        "devices",
        "The `audio_inputs`, `audio_outputs`, `midi_inputs` and `midi_outputs` of this machine. A show names one by "
        "any part of its `name`.",
        Command::Effect::reads,
        {},
        nullptr,
        [](Host& host, const Call& call) -> std::optional<Reply> {
            host.reply_later(call, [] { return Reply{to_text(find_devices())}; });
            return std::nullopt;
        }};
}

} // namespace ghost::engine

#include "engine/devices.hpp"

#include "cli/commands.hpp"

#include <nlohmann/json.hpp>

namespace ghost::cli {

int list_devices(const Arguments& arguments) {
    const Json found = engine::find_devices();
    if (arguments.json) {
        fmt::println("{}", to_text(found));
        return 0;
    }
    for (const auto& [key, title] : {std::pair("audio_inputs", "Audio inputs"),
                                     {"audio_outputs", "Audio outputs"},
                                     {"midi_inputs", "MIDI inputs"},
                                     {"midi_outputs", "MIDI outputs"}}) {
        fmt::println("{}:{}", title, found[key].empty() ? " none" : "");
        for (const Json& device : found[key]) {
            fmt::print("  {}", device["name"].get<std::string>());
            if (device.contains("channels")) {
                fmt::print("  ({} ch, {} Hz{})", device["channels"].get<int>(), device["rate"].get<int>(),
                           device["default"] == true ? ", default" : "");
            }
            fmt::print("\n");
        }
    }
    return 0;
}

} // namespace ghost::cli

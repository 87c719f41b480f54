#include "show/audio_settings.hpp"

#include "show/document.hpp"
#include "show/json_text.hpp"

#include <fmt/format.h>

namespace ghost::show {

std::string read_audio(std::string_view key, std::string_view value, Settings& settings) {
    AudioSettings audio = settings.audio ? *settings.audio : AudioSettings();
    if (key == "output") {
        if (!json::is_string(value)) {
            return fmt::format(R"("output" must be part of a device's name, in quotes, not {})", json::excerpt(value));
        }
        audio.output = json::unquote(value);
    } else {
        const auto [low, high] = key == "latency_ms" ? std::pair(5, 500) : std::pair(-1000, 1000);
        const std::optional<double> number = json::number(value);
        if (!number || *number < low || *number > high) {
            return fmt::format(R"("{}" must be a number from {} to {}, not {})", key, low, high, json::excerpt(value));
        }
        (key == "latency_ms" ? audio.latency_ms : audio.delay_ms) = *number;
    }
    settings.audio = std::make_shared<const AudioSettings>(std::move(audio));
    return {};
}

} // namespace ghost::show

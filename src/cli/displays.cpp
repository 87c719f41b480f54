#include "cli/commands.hpp"
#include "engine/outputs/desk.hpp"
#include "keeper/x_display.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace ghost::cli {

int list_displays(const Arguments& arguments) {
    const std::vector<output::Display> displays = keeper::XDisplay().displays();
    if (arguments.json) {
        fmt::println("{}", to_text({{"displays", engine::to_json(displays)}}));
        return 0;
    }
    for (const auto& [connector, edid, model, position, size] : displays) {
        const std::string place = size.area() == 0
                                      ? "switched off"
                                      : fmt::format("{}x{} at {},{}", size.width, size.height, position.x, position.y);
        const Json name = edid.empty() ? Json(connector) : Json{{"edid", edid}, {"connector", connector}};
        fmt::println("{:<12} {:<24} {:<14} \"display\": {}", connector, place, model, to_text(name));
    }
    return 0;
}

} // namespace ghost::cli

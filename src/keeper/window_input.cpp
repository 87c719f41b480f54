#include "keeper/window_input.hpp"

#include "control/desk.hpp"
#include "keeper/keeper.hpp"

#include <SDL3/SDL.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace ghost::keeper {
namespace {

std::string place(const SDL_Event& event, float x, float y) {
    int width = 1;
    int height = 1;
    SDL_GetWindowSize(SDL_GetWindowFromEvent(&event), &width, &height);
    return fmt::format(R"("mouse":[{},{}],"window":[{},{}])", x, y, width, height);
}

} // namespace

void WindowInput::take(const SDL_Event& event) {
    if ((event.type == SDL_EVENT_KEY_DOWN || event.type == SDL_EVENT_KEY_UP) && !event.key.repeat) {
        // A layout with other letters has its keys known by their places.
        for (const char* name : {SDL_GetKeyName(event.key.key), SDL_GetScancodeName(event.key.scancode)}) {
            if (control::find_key(name)) {
                send(fmt::format(R"("key":{},"down":{})", to_text(name), event.key.down));
                break;
            }
        }
    } else if (event.type == SDL_EVENT_MOUSE_MOTION) {
        pointer_ = place(event, event.motion.x, event.motion.y);
    } else if ((event.type == SDL_EVENT_MOUSE_BUTTON_DOWN || event.type == SDL_EVENT_MOUSE_BUTTON_UP) &&
               event.button.button <= SDL_BUTTON_RIGHT) {
        constexpr std::array names{"left", "middle", "right"};
        pointer_.clear();
        send(fmt::format(R"({},"button":"{}","down":{})", place(event, event.button.x, event.button.y),
                         names.at(event.button.button - SDL_BUTTON_LEFT), event.button.down));
    } else if (event.type == SDL_EVENT_MOUSE_WHEEL) {
        send(fmt::format(R"("wheel":{})", event.wheel.y));
    }
}

void WindowInput::flush() {
    if (!pointer_.empty()) {
        send(std::exchange(pointer_, {}));
    }
}

void WindowInput::send(const std::string& members) {
    keeper_.call({.command = "control_input",
                  .arguments = "{" + members + "}",
                  .client = "window",
                  .done = [](const engine::Reply&) {}}); // It fails only while there is no engine.
}

} // namespace ghost::keeper

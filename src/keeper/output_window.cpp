#include "keeper/output_window.hpp"

#include "keeper/keeper.hpp"

#include <SDL3/SDL.h>

#include <algorithm>

namespace ghost::keeper {

OutputWindow::OutputWindow(const std::string& title, Size picture) {
    SDL_SetHintWithPriority(SDL_HINT_VIDEO_DRIVER, "x11", SDL_HINT_OVERRIDE); // Another process can present into it.
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetAppMetadata("Ghostlight", nullptr, "ghostlight");
    if (!SDL_Init(SDL_INIT_VIDEO)) {
        fail("cannot open a window ({}); --offscreen plays without one", SDL_GetError());
    }
    SDL_Rect screen{0, 0, INT_MAX, INT_MAX};
    SDL_GetDisplayUsableBounds(SDL_GetPrimaryDisplay(), &screen);
    const double scale =
        std::min({1.0, screen.w / static_cast<double>(picture.width), screen.h / static_cast<double>(picture.height)});
    const auto side = [scale](std::uint32_t pixels) { return std::max(static_cast<int>(pixels * scale), 1); };
    window_ = SDL_CreateWindow(title.c_str(), side(picture.width), side(picture.height),
                               SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIGH_PIXEL_DENSITY);
    if (window_ == nullptr) {
        fail("cannot open a window: {}", SDL_GetError());
    }
    SDL_SyncWindow(window_);
    stop_event_ = SDL_RegisterEvents(1);
}

OutputWindow::~OutputWindow() {
    SDL_DestroyWindow(window_);
    SDL_Quit();
}

std::uint32_t OutputWindow::x11_id() const {
    return static_cast<std::uint32_t>(
        SDL_GetNumberProperty(SDL_GetWindowProperties(window_), SDL_PROP_WINDOW_X11_WINDOW_NUMBER, 0));
}

void OutputWindow::serve(Keeper& keeper) {
    for (SDL_Event event{}; SDL_WaitEvent(&event) && event.type != stop_event_;) {
        if (event.type == SDL_EVENT_QUIT) {
            keeper.quit();
        } else if (event.type == SDL_EVENT_WINDOW_EXPOSED || event.type == SDL_EVENT_WINDOW_PIXEL_SIZE_CHANGED) {
            keeper.repaint();
        } else if (event.type == SDL_EVENT_KEY_DOWN && !event.key.repeat) {
            press(keeper, event.key.key, (event.key.mod & SDL_KMOD_CTRL) != 0);
        }
    }
}

void OutputWindow::press(Keeper& keeper, std::uint32_t key, bool control) {
    // Each needs Ctrl, so that no stray key disturbs a show.
    const auto command = [&](const char* name) {
        keeper.call({.command = name, .client = "keys", .done = [](const engine::Reply&) {}});
    };
    switch (control ? key : SDLK_UNKNOWN) {
    case SDLK_F:
        SDL_SetWindowFullscreen(window_, (SDL_GetWindowFlags(window_) & SDL_WINDOW_FULLSCREEN) == 0);
        break;
    case SDLK_P:
        command(keeper.paused() ? "clock_resume" : "clock_pause");
        break;
    case SDLK_PERIOD:
        command("clock_step");
        break;
    case SDLK_Q:
        command("quit");
        break;
    default:
        break;
    }
}

void OutputWindow::stop() const {
    SDL_Event event{.type = stop_event_};
    SDL_PushEvent(&event);
}

} // namespace ghost::keeper

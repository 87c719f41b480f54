#include "keeper/output_window.hpp"

#include "base/log.hpp"
#include "engine/still.hpp"
#include "keeper/keeper.hpp"
#include "keeper/painting.hpp"
#include "keeper/venue_windows.hpp"
#include "keeper/window_input.hpp"

#include <SDL3/SDL.h>

#include <algorithm>

namespace ghost::keeper {
namespace {

/// Of SDL's connection to the X server.
int connection_descriptor(SDL_Window* window) {
    const std::unique_ptr<SDL_SharedObject, void (*)(SDL_SharedObject*)> xlib(SDL_LoadObject("libX11.so.6"),
                                                                              SDL_UnloadObject);
    const auto number = reinterpret_cast<int (*)(void*)>(SDL_LoadFunction(xlib.get(), "XConnectionNumber"));
    if (number == nullptr) {
        fail("cannot open a window: {}", SDL_GetError());
    }
    return number(
        SDL_GetPointerProperty(SDL_GetWindowProperties(window), SDL_PROP_WINDOW_X11_DISPLAY_POINTER, nullptr));
}

bool has_monitor(const Condition& condition) { return !condition.venue || condition.venue->monitor; }

SDL_Window* create_window(const std::string& title, Size picture, bool fullscreen, bool shown) {
    SDL_Rect screen{0, 0, INT_MAX, INT_MAX};
    SDL_GetDisplayUsableBounds(SDL_GetPrimaryDisplay(), &screen);
    const double scale =
        std::min({1.0, screen.w / static_cast<double>(picture.width), screen.h / static_cast<double>(picture.height)});
    const auto side = [scale](std::uint32_t pixels) { return std::max(static_cast<int>(pixels * scale), 1); };
    SDL_Rect place{0, 0, side(picture.width), side(picture.height)};
    if (fullscreen) { // A bare X server has no window manager to enlarge it.
        SDL_GetDisplayBounds(SDL_GetPrimaryDisplay(), &place);
    }
    return SDL_CreateWindow(title.c_str(), place.w, place.h,
                            SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIGH_PIXEL_DENSITY |
                                (fullscreen ? SDL_WINDOW_FULLSCREEN : 0) | (shown ? 0 : SDL_WINDOW_HIDDEN));
}

} // namespace

OutputWindow::OutputWindow(Keeper& keeper, const std::string& title, bool fullscreen)
    : keeper_(keeper), condition_(keeper.condition()),
      stand_in_(keeper, [this](const StandIn::View& view) { paint(view); }), shown_(has_monitor(condition_)) {
    SDL_SetHintWithPriority(SDL_HINT_VIDEO_DRIVER, "x11", SDL_HINT_OVERRIDE); // Another process can present into it.
    SDL_SetHintWithPriority(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0",
                            SDL_HINT_OVERRIDE); // Or SDL would load a GPU driver.
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetAppMetadata("Ghostlight", nullptr, "ghostlight");
    if (!SDL_Init(SDL_INIT_VIDEO)) {
        fail("cannot open a window on the display that DISPLAY names ({}); --offscreen plays without one",
             SDL_GetError());
    }
    window_ = create_window(title, keeper.first_size(), fullscreen, shown_);
    if (window_ == nullptr) {
        fail("cannot open a window: {}", SDL_GetError());
    }
    SDL_SyncWindow(window_);
    set_fullscreen(fullscreen);
    connection_ = connection_descriptor(window_);
    stand_in_.update(condition_, !fullscreen_); // A new window holds whatever was on the screen.
    venue_windows_ = std::make_unique<VenueWindows>(keeper, x11_id());
    update();
    keeper.observe([this](const Condition& condition) {
        if (const std::scoped_lock lock(mutex_); std::exchange(condition_, condition) != condition) {
            alarm_.wake();
        }
        return Clock::time_point::max();
    });
}

OutputWindow::~OutputWindow() {
    venue_windows_.reset();
    SDL_DestroyWindow(window_);
    SDL_Quit();
}

std::uint32_t OutputWindow::x11_id() const {
    return static_cast<std::uint32_t>(
        SDL_GetNumberProperty(SDL_GetWindowProperties(window_), SDL_PROP_WINDOW_X11_WINDOW_NUMBER, 0));
}

Clock::time_point OutputWindow::update() {
    std::unique_lock lock(mutex_);
    const Condition condition = condition_;
    lock.unlock();
    const Clock::time_point next = venue_windows_->update(condition); // First, for it has the blackout.
    if (std::exchange(shown_, has_monitor(condition)) != shown_) {
        (shown_ ? SDL_ShowWindow : SDL_HideWindow)(window_);
    }
    return shown_ ? std::min(next, stand_in_.update(condition, !fullscreen_)) : next;
}

void OutputWindow::paint(const StandIn::View& view) try {
    SDL_Surface* target = SDL_GetWindowSurface(window_);
    if (target == nullptr) {
        fail("{}", SDL_GetError());
    }
    if (view.banner) {
        paint_banner(*target);
    } else if (view.safe_image) {
        paint_picture(*target, *view.safe_image, view.safe_image->size, view.level);
    } else {
        engine::Still still = engine::Still::read(keeper_.still());
        paint_picture(*target, {still.size, std::move(still.rgba8)}, still.picture, view.level);
    }
    SDL_UpdateWindowSurface(window_);
} catch (const std::exception& error) {
    log::error("cannot paint the window: {}", error.what());
}

void OutputWindow::serve() {
    while (!stopped_) {
        Clock::time_point next = update();
        if (fullscreen_) { // Where SDL cannot suspend the screen saver, it resets it as it reads events.
            next = std::min(next, Clock::now() + std::chrono::seconds(30));
        }
        if (!take_events()) { // SDL's own wait wakes every three seconds.
            std::array<pollfd, 3> watched{
                {{connection_, POLLIN}, {alarm_.descriptor(), POLLIN}, {venue_windows_->descriptor(), POLLIN}}};
            poll_until(watched, next);
            take_events();
        }
        alarm_.run();
    }
}

bool OutputWindow::take_events() {
    SDL_PumpEvents();
    bool any = false;
    WindowInput input(keeper_);
    for (SDL_Event event{}; SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_EVENT_FIRST, SDL_EVENT_LAST) > 0; any = true) {
        input.take(event);
        if (event.type == SDL_EVENT_QUIT) {
            keeper_.quit();
        } else if (event.type == SDL_EVENT_WINDOW_EXPOSED || event.type == SDL_EVENT_WINDOW_PIXEL_SIZE_CHANGED) {
            stand_in_.damage();
        } else if (event.type == SDL_EVENT_WINDOW_ENTER_FULLSCREEN || event.type == SDL_EVENT_WINDOW_LEAVE_FULLSCREEN) {
            set_fullscreen(event.type == SDL_EVENT_WINDOW_ENTER_FULLSCREEN);
        } else if (event.type == SDL_EVENT_KEY_DOWN && !event.key.repeat) {
            press(event.key.key, (event.key.mod & SDL_KMOD_CTRL) != 0);
        }
    }
    input.flush();
    return any;
}

void OutputWindow::set_fullscreen(bool fullscreen) {
    fullscreen_ = fullscreen;
    (fullscreen ? SDL_HideCursor : SDL_ShowCursor)();
}

void OutputWindow::command(const char* name, bool tell, const char* arguments) {
    keeper_.call(
        {.command = name, .arguments = arguments, .client = "keys", .done = [name, tell](const engine::Reply& reply) {
             if (!reply.error.empty()) {
                 log::error("{}: {}", name, reply.error);
             } else if (tell) {
                 log::info("{}: {}", name, reply.json);
             }
         }});
}

void OutputWindow::press(std::uint32_t key, bool control) {
    if (key == SDLK_F11 || key == SDLK_F12) {
        command(key == SDLK_F11 ? "hitch_pin" : "hitch_export", true);
    }
    constexpr std::array<std::pair<SDL_Keycode, const char*>, 6> master_keys{
        {{SDLK_B, R"({"toggle":"blackout"})"},
         {SDLK_H, R"({"toggle":"freeze"})"},
         {SDLK_L, R"({"toggle":"safe"})"},
         {SDLK_K, R"({"toggle":"test_card"})"},
         {SDLK_UP, R"({"nudge":0.1,"seconds":0.2})"},
         {SDLK_DOWN, R"({"nudge":-0.1,"seconds":0.2})"}}};
    for (const auto& [master_key, arguments] : master_keys) {
        if (control && key == master_key) {
            command("master", false, arguments);
        }
    }
    switch (control ? key : SDLK_UNKNOWN) { // These need Ctrl, so that no stray key disturbs a show.
    case SDLK_F:
        SDL_SetWindowFullscreen(window_, !fullscreen_);
        break;
    case SDLK_P:
        command(keeper_.paused() ? "clock_resume" : "clock_pause");
        break;
    case SDLK_PERIOD:
        command("clock_step");
        break;
    case SDLK_T:
        command("clock_tap");
        break;
    case SDLK_Q:
        command("quit");
        break;
    default:
        break;
    }
}

void OutputWindow::stop() {
    alarm_.post([this] { stopped_ = true; });
}

} // namespace ghost::keeper

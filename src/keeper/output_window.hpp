#pragma once

#include "base/mailbox.hpp"

#include <cstdint>
#include <memory>
#include <string>

struct SDL_Window;

namespace ghost::keeper {

class Keeper;
class StandIn;

/// The window that engines present into. It outlives them, and so does its picture. For the main thread.
class OutputWindow {
public:
    /// As large as the picture, or as fits the screen. Make it before the keeper runs, and keep it until that has
    /// ended. Throws Error if there is no display.
    OutputWindow(Keeper& keeper, const std::string& title, bool fullscreen);
    ~OutputWindow();
    OutputWindow(const OutputWindow&) = delete;
    OutputWindow& operator=(const OutputWindow&) = delete;

    std::uint32_t x11_id() const;

    /// Passes keys and the window's events to the keeper, until `stop` is called from any thread.
    void serve();
    void stop();

private:
    /// Returns whether there were any.
    bool take_events();
    void press(std::uint32_t key, bool control);
    void command(const char* name, bool tell = false);
    void set_fullscreen(bool fullscreen);

    Keeper& keeper_;
    Mailbox alarm_;
    std::unique_ptr<StandIn> stand_in_;
    SDL_Window* window_ = nullptr;
    int connection_ = -1;
    bool stopped_ = false;
    bool fullscreen_ = false;
};

} // namespace ghost::keeper

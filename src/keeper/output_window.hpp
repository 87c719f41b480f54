#pragma once

#include "base/size.hpp"

#include <cstdint>
#include <string>

struct SDL_Window;

namespace ghost::keeper {

class Keeper;

/// The window that engines present into. It outlives them, and so does its picture. For the main thread.
class OutputWindow {
public:
    /// As large as the picture, or as fits the screen. Throws Error if there is no display.
    OutputWindow(const std::string& title, Size picture);
    ~OutputWindow();
    OutputWindow(const OutputWindow&) = delete;
    OutputWindow& operator=(const OutputWindow&) = delete;

    std::uint32_t x11_id() const;

    /// Passes keys and the window's events to the keeper, until `stop` is called from any thread.
    void serve(Keeper& keeper);
    void stop() const;

private:
    void press(Keeper& keeper, std::uint32_t key, bool control);

    SDL_Window* window_ = nullptr;
    std::uint32_t stop_event_ = 0;
};

} // namespace ghost::keeper

#pragma once

#include "base/mailbox.hpp"
#include "keeper/stand_in.hpp"

#include <cstdint>
#include <memory>
#include <string>

struct SDL_Window;

namespace ghost::keeper {

class Keeper;
class VenueWindows;

/// The show's own window, and through it those of its venue. They outlive the engines that present into them, and so do
/// their pictures. For the main thread.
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
    void command(const char* name, bool tell = false, const char* arguments = "{}");
    /// Follows the show. Returns when to call it again.
    Clock::time_point update();
    void paint(const StandIn::View& view);
    void set_fullscreen(bool fullscreen);

    Keeper& keeper_;
    Mailbox alarm_;
    std::mutex mutex_; ///< Guards the next.
    Condition condition_;
    StandIn stand_in_;
    std::unique_ptr<VenueWindows> venue_windows_;
    SDL_Window* window_ = nullptr;
    int connection_ = -1;
    bool shown_ = true;
    bool stopped_ = false;
    bool fullscreen_ = false;
};

} // namespace ghost::keeper

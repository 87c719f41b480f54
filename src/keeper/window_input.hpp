#pragma once

#include <string>

union SDL_Event;

namespace ghost::keeper {

class Keeper;

/// Passes the keys and the mouse of a window on to the show.
class WindowInput {
public:
    explicit WindowInput(Keeper& keeper) : keeper_(keeper) {}

    void take(const SDL_Event& event);
    /// After a batch of events. Of the pointer's moves, only the last is sent.
    void flush();

private:
    void send(const std::string& members);

    Keeper& keeper_;
    std::string pointer_;
};

} // namespace ghost::keeper

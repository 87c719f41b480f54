#pragma once

#include <memory>

namespace ghost::keeper {

class Keeper;

/// Lets editors attach: lists the show among those that are running (engine/running.hpp), and passes their commands
/// on, from a thread of its own. If it cannot listen it says so in the log, and the show plays without it.
class Door {
public:
    explicit Door(Keeper& keeper);
    /// Once the keeper has run. It delivers the last replies.
    ~Door();
    Door(const Door&) = delete;
    Door& operator=(const Door&) = delete;

private:
    class Server;
    std::unique_ptr<Server> server_;
};

} // namespace ghost::keeper

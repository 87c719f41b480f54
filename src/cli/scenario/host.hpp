#pragma once

#include "base/error.hpp"
#include "keeper/keeper.hpp"

#include <future>

namespace ghost::cli::scenario {

/// The engine has hung or died, and its host is of no more use.
class HostLost : public Error {
public:
    using Error::Error;
};

/// A paused host of our own: a keeper on a thread, and its engine process.
class Host {
public:
    /// Waits until it has drawn. Throws Error if it cannot start.
    Host(const std::string& gpu, std::optional<Size> size);
    ~Host();

    const std::optional<Size>& size() const { return size_; }
    /// How long `wait` bears with an engine that neither replies nor ends a frame.
    void set_timeout(double seconds) { timeout_ = seconds; }

    std::future<engine::Reply> send(std::string command, std::string arguments = "{}", std::string client = "scenario");
    /// Throws HostLost.
    engine::Reply wait(std::future<engine::Reply> reply);
    /// The reply, which may be a refusal.
    engine::Reply ask(std::string command, std::string arguments = "{}", std::string client = "scenario") {
        return wait(send(std::move(command), std::move(arguments), std::move(client)));
    }

    /// The keeper knows this without the engine's help.
    std::int64_t frames_run();
    /// Those since the last call. Throws HostLost if one says that the engine died.
    Json take_events();

private:
    std::optional<Size> size_;
    double timeout_ = 60;
    std::int64_t cursor_ = 0;
    keeper::Keeper keeper_;
    std::future<void> playing_;
};

} // namespace ghost::cli::scenario

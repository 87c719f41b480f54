#pragma once

#include "base/channel.hpp"
#include "video/helper/protocol.hpp"

#include <mutex>

namespace ghost::video {

/// A job's end of its channel, and its shared memory.
class Client {
public:
    Client(Descriptor socket, Descriptor memory)
        : in_(Descriptor(dup(socket.get()))), out_(std::move(socket)), memory_(std::move(memory)) {}

    int socket() const { return in_.descriptor(); }
    int memory() const { return memory_.get(); }

    /// For one thread. Nothing if the other side has gone.
    std::optional<std::string_view> receive() { return in_.receive(Clock::time_point::max()); }
    /// For any thread.
    void reply(std::string_view bytes, char verdict = good) {
        const std::scoped_lock lock(mutex_);
        out_.send(verdict + std::string(bytes));
        out_.flush(Clock::time_point::max());
    }

private:
    Channel in_;
    std::mutex mutex_;
    Channel out_;
    Descriptor memory_;
};

// One for each Job. Their errors leave out the name of the file.
void serve_probe(Client& client, std::string_view request);
void serve_still(Client& client, std::string_view request);
void serve_clip(Client& client, std::string_view request);
void serve_live(Client& client, std::string_view request);
void serve_sound(Client& client, std::string_view request);
void serve_encode(Client& client, std::string_view request);

} // namespace ghost::video

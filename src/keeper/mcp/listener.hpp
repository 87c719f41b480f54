#pragma once

#include "base/mailbox.hpp"
#include "base/time.hpp"

#include <atomic>
#include <condition_variable>
#include <list>
#include <thread>

namespace ghost::keeper::mcp {

/// Accepts TCP connections on 127.0.0.1 and gives each a thread. When there are too many, an old one makes room.
class Listener {
public:
    static constexpr std::size_t most_connections = 256;

    struct Connection {
        Descriptor socket;
        int stopping;                   ///< A descriptor that is readable once the listener is being destroyed.
        std::atomic<bool> busy = false; ///< With a request that deserves a reply.
        std::atomic<Clock::time_point> used = Clock::now();
    };

    /// Port 0 is any that is free. Throws Error.
    Listener(std::uint16_t port, std::function<void(Connection&)> serve);
    /// Busy connections get a moment to finish.
    ~Listener();
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    std::uint16_t port() const { return port_; }

private:
    struct Served {
        Connection connection;
        std::jthread thread;
    };

    void accept_all();
    void start(Descriptor socket);
    void drop_one();

    std::function<void(Connection&)> serve_;
    Descriptor socket_;
    std::uint16_t port_ = 0;
    Mailbox stopping_;
    std::mutex mutex_; ///< Over `served_`, and the closing of its sockets.
    std::condition_variable closed_;
    std::list<Served> served_;
    std::jthread acceptor_;
};

} // namespace ghost::keeper::mcp

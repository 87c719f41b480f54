#include "base/error.hpp"
#include "base/log.hpp"
#include "base/process.hpp"
#include "keeper/mcp/listener.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>

namespace ghost::keeper::mcp {

using namespace std::chrono_literals;

Listener::Listener(std::uint16_t port, std::function<void(Connection&)> serve)
    : serve_(std::move(serve)), socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) {
    // Unlike SO_REUSEPORT, SO_REUSEADDR lets no two listen at once; it only frees the port of a host that has ended.
    const int on = 1;
    setsockopt(socket_.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    setsockopt(socket_.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on); // Connections inherit it.
    sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (bind(socket_.get(), generic, size) != 0 || listen(socket_.get(), SOMAXCONN) != 0 ||
        getsockname(socket_.get(), generic, &size) != 0) {
        fail_errno("cannot serve MCP on port {}", port);
    }
    port_ = ntohs(address.sin_port);
    acceptor_ = std::jthread([this] { accept_all(); });
}

Listener::~Listener() {
    stopping_.wake();
    acceptor_.join();
    std::unique_lock lock(mutex_);
    closed_.wait_for(lock, 3s, [this] {
        return std::ranges::none_of(served_, [](const Served& served) { return served.connection.busy.load(); });
    });
    for (const Served& served : served_) {
        shutdown(served.connection.socket.get(), SHUT_RDWR);
    }
}

void Listener::accept_all() {
    std::array<pollfd, 2> watched{{{socket_.get(), POLLIN}, {stopping_.descriptor(), POLLIN}}};
    while (poll_until(watched, Clock::time_point::max()) && watched[1].revents == 0) {
        try {
            if (Descriptor socket{accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
                start(std::move(socket));
            } else if (errno != EAGAIN && errno != ECONNABORTED && errno != EINTR) {
                fail_errno("no descriptor for it");
            }
        } catch (const std::exception& error) {
            log::warning("cannot accept an MCP connection: {}", error.what());
            wait_for(stopping_.descriptor(), POLLIN, Clock::now() + 1s);
        }
    }
}

void Listener::start(Descriptor socket) {
    const auto ended = [](const Served& served) { return !served.connection.socket; };
    std::unique_lock lock(mutex_);
    served_.remove_if(ended);
    if (served_.size() == most_connections) {
        drop_one();
        closed_.wait(lock, [&] { return served_.remove_if(ended) != 0; });
    }
    std::list<Served> added(1);
    Connection& connection = added.front().connection;
    connection.socket = std::move(socket);
    connection.stopping = stopping_.descriptor();
    added.front().thread = std::jthread([this, &connection] {
        try {
            serve_(connection);
        } catch (const std::exception& error) {
            log::warning("an MCP connection failed: {}", error.what());
        }
        const std::scoped_lock closing(mutex_);
        connection.socket = Descriptor();
        connection.busy = false;
        closed_.notify_all();
    });
    served_.splice(served_.end(), added);
}

void Listener::drop_one() {
    // Idle and stalled ones go first, until they are so few that they may be newcomers about to be heard.
    const auto busy = [](const Served& served) { return served.connection.busy.load(); };
    const bool drop_busy = std::cmp_greater(std::ranges::count_if(served_, busy), most_connections * 3 / 4);
    const auto oldest = std::ranges::min_element(served_, {}, [&](const Served& served) {
        return std::pair(busy(served) != drop_busy, served.connection.used.load());
    });
    shutdown(oldest->connection.socket.get(), SHUT_RDWR);
}

} // namespace ghost::keeper::mcp

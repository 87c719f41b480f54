#include "base/error.hpp"
#include "io/osc/udp.hpp"

#include <fmt/format.h>
#include <netdb.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

namespace ghost::io {
namespace {

constexpr int packets_at_once = 32;
constexpr int queue_bytes = 8 << 20;

using Addresses = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

/// Null if there are none, and then `why` is the code.
Addresses find(const std::string& host, std::uint16_t port, int flags, int& why) {
    const addrinfo hints{.ai_flags = flags | AI_NUMERICSERV, .ai_socktype = SOCK_DGRAM};
    addrinfo* found = nullptr;
    why = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found);
    return {found, freeaddrinfo};
}

/// A socket that `attach`, which is bind or connect, has been called on.
Descriptor open_socket(const std::string& host, std::uint16_t port, int flags, decltype(&connect) attach,
                       std::string_view purpose) {
    int why = 0;
    const Addresses addresses = find(host, port, flags, why);
    if (!addresses) {
        fail("cannot {} {}:{}: {}", purpose, host, port, gai_strerror(why));
    }
    const addrinfo* chosen = addresses.get();
    for (const addrinfo* other = chosen; other != nullptr && chosen->ai_family != AF_INET; other = other->ai_next) {
        chosen = other->ai_family == AF_INET ? other : chosen; // Most programs that speak OSC hear nothing else.
    }
    Descriptor opened(socket(chosen->ai_family, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    const int yes = 1;
    setsockopt(opened.get(), SOL_SOCKET, SO_BROADCAST, &yes, sizeof yes);
    if (!opened || attach(opened.get(), chosen->ai_addr, chosen->ai_addrlen) != 0) {
        fail_errno("cannot {} {}:{}", purpose, host, port);
    }
    return opened;
}

} // namespace

struct UdpListener::Buffers {
    std::array<std::array<std::byte, 65'536>, packets_at_once> packets;
};

UdpListener::UdpListener(const std::string& address, std::uint16_t port)
    : socket_(open_socket(address, port, AI_NUMERICHOST, bind, "listen for OSC on")),
      buffers_(std::make_shared_for_overwrite<Buffers>()) {
    // A full queue drops the newest packets. Only root may ask for more than net.core.rmem_max.
    if (setsockopt(descriptor(), SOL_SOCKET, SO_RCVBUFFORCE, &queue_bytes, sizeof queue_bytes) != 0) {
        setsockopt(descriptor(), SOL_SOCKET, SO_RCVBUF, &queue_bytes, sizeof queue_bytes);
    }
}

std::uint16_t UdpListener::port() const {
    sockaddr_in6 address{}; // An IPv4 address has its port in the same place.
    socklen_t size = sizeof address;
    getsockname(descriptor(), reinterpret_cast<sockaddr*>(&address), &size);
    return ntohs(address.sin6_port);
}

int UdpListener::read(const std::function<void(std::span<const std::byte>)>& visit) {
    std::array<iovec, packets_at_once> places{};
    std::array<mmsghdr, packets_at_once> headers{};
    for (int index = 0; index < packets_at_once; ++index) {
        places[index] = {buffers_->packets[index].data(), buffers_->packets[index].size()};
        headers[index].msg_hdr = {.msg_iov = &places[index], .msg_iovlen = 1};
    }
    const int count = std::max(recvmmsg(descriptor(), headers.data(), packets_at_once, 0, nullptr), 0);
    for (int index = 0; index < count; ++index) {
        visit(std::span(buffers_->packets[index]).first(headers[index].msg_len));
    }
    return count;
}

UdpSender::UdpSender(const std::string& host, std::uint16_t port)
    : socket_(open_socket(host, port, 0, connect, "send OSC to")), name_(fmt::format("{}:{}", host, port)) {}

bool UdpSender::needs_lookup(const std::string& host) {
    int why = 0;
    return !find(host, 0, AI_NUMERICHOST, why);
}

void UdpSender::send(std::string_view packet) const {
    const auto sent = [&] { return ::send(socket_.get(), packet.data(), packet.size(), 0) >= 0; };
    // A first failure may be the answer to an earlier packet, and then this one has not gone.
    if (sent()) {
        return;
    }
    if (!sent() && errno != ECONNREFUSED) {
        fail_errno("cannot send OSC to {}", name_);
    }
}

} // namespace ghost::io

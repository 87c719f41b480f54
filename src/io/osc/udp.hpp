#pragma once

#include "base/descriptor.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

/// UDP sockets that never wait. liblo's own listen on every address.
namespace ghost::io {

class UdpListener {
public:
    /// `address` is in numbers. Throws Error, with the system's reason.
    UdpListener(const std::string& address, std::uint16_t port);

    int descriptor() const { return socket_.get(); }
    /// The system chooses one if it was given as 0.
    std::uint16_t port() const;
    /// Calls `visit` with a few of the packets that have come, and returns how many.
    int read(const std::function<void(std::span<const std::byte>)>& visit);

private:
    struct Buffers;

    Descriptor socket_;
    std::shared_ptr<Buffers> buffers_;
};

class UdpSender {
public:
    /// Waits while a name is looked up. Throws Error.
    UdpSender(const std::string& host, std::uint16_t port);

    static bool needs_lookup(const std::string& host);

    /// Throws Error if the network will not take it. Nobody listening is no error.
    void send(std::string_view packet) const;

private:
    Descriptor socket_;
    std::string name_;
};

} // namespace ghost::io

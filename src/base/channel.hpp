#pragma once

#include "base/descriptor.hpp"
#include "base/time.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace ghost {

/// Two connected sockets: one for a Channel here, the other to pass to a child for its Channel.
std::pair<Descriptor, Descriptor> make_socket_pair();

/// Whole messages, in order, between two processes. For one thread at a time.
/// Only a call that is given a deadline blocks. A poll loop waits for `events()` on `descriptor()`, then calls `flush`
/// and `receive`. Nothing is allocated while idle, or for small messages once the first has passed.
class Channel {
public:
    static constexpr std::size_t most_message_bytes = std::size_t{1} << 31;

    explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

    int descriptor() const { return socket_.get(); }
    /// POLLIN, with POLLOUT while anything is queued.
    short events() const;

    /// Sends what the socket takes now and queues the rest. A message for a peer that has gone is dropped.
    void send(std::string_view message);

    /// Sends what is queued. False if some is still left at the deadline.
    bool flush(Clock::time_point deadline = {});

    /// The next message, valid until the next `receive`, or nothing if none is whole by the deadline or the channel is
    /// closed. Goes on sending what is queued while it waits.
    std::optional<std::string_view> receive(Clock::time_point deadline = {});

    /// Whether the peer has gone, and `receive` has returned every message that it finished.
    bool closed() const { return closed_; }

    std::size_t queued_bytes() const { return outgoing_.size() - sent_; }

private:
    void write_available();
    bool read_available();

    Descriptor socket_;
    std::string outgoing_;
    std::size_t sent_ = 0;
    std::string incoming_; ///< The length, then as much of the message as has come.
    bool delivered_ = false;
    bool closed_ = false;
};

} // namespace ghost

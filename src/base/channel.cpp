#include "base/channel.hpp"

#include "base/error.hpp"
#include "base/process.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

namespace ghost {
namespace {

using Length = std::uint32_t;

/// The most that is read at once, so that memory follows the bytes that came and not the length that was claimed.
/// A buffer that grew past this is given back.
constexpr std::size_t chunk_bytes = std::size_t{1} << 20;

void reset(std::string& buffer) {
    buffer.clear();
    if (buffer.capacity() > chunk_bytes) {
        buffer.shrink_to_fit();
    }
}

/// The size that `incoming` will have when its next part, the length or the message, is whole.
std::size_t expected_size(const std::string& incoming) {
    Length length = 0;
    if (incoming.size() >= sizeof length) {
        std::memcpy(&length, incoming.data(), sizeof length);
    }
    return sizeof length + length;
}

} // namespace

std::pair<Descriptor, Descriptor> make_socket_pair() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        fail_errno("cannot make a socket pair");
    }
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

short Channel::events() const { return queued_bytes() > 0 ? POLLIN | POLLOUT : POLLIN; }

void Channel::send(std::string_view message) {
    if (message.size() > most_message_bytes) {
        fail("a message of {} MiB is over the limit of {} MiB", message.size() >> 20, most_message_bytes >> 20);
    }
    if (sent_ > outgoing_.size() / 2) {
        outgoing_.erase(0, std::exchange(sent_, 0));
    }
    const auto length = static_cast<Length>(message.size());
    outgoing_.append(reinterpret_cast<const char*>(&length), sizeof length).append(message);
    write_available();
}

bool Channel::flush(Clock::time_point deadline) {
    do {
        write_available();
    } while (queued_bytes() > 0 && Clock::now() < deadline && wait_for(socket_.get(), POLLOUT, deadline));
    return queued_bytes() == 0;
}

std::optional<std::string_view> Channel::receive(Clock::time_point deadline) {
    if (std::exchange(delivered_, false)) {
        reset(incoming_);
    }
    do {
        write_available();
        delivered_ = read_available();
        if (delivered_) {
            return std::string_view(incoming_).substr(sizeof(Length));
        }
    } while (!closed_ && Clock::now() < deadline && wait_for(socket_.get(), events(), deadline));
    return std::nullopt;
}

void Channel::write_available() {
    while (queued_bytes() > 0) {
        const ssize_t sent = ::send(socket_.get(), &outgoing_[sent_], queued_bytes(), MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent >= 0) {
            sent_ += sent;
        } else if (errno == EPIPE || errno == ECONNRESET) {
            break;
        } else if (errno == EAGAIN) {
            return;
        } else {
            fail_errno("cannot send a message");
        }
    }
    reset(outgoing_);
    sent_ = 0;
}

/// Never reads past the end of a message, so poll tells the truth about whether another is waiting.
bool Channel::read_available() {
    while (incoming_.size() < expected_size(incoming_)) {
        const std::size_t had = incoming_.size();
        const std::size_t wanted = std::min(expected_size(incoming_) - had, chunk_bytes);
        ssize_t got = 0;
        incoming_.resize_and_overwrite(had + wanted, [&](char* bytes, std::size_t) {
            got = recv(socket_.get(), bytes + had, wanted, MSG_DONTWAIT);
            return had + std::max<ssize_t>(got, 0);
        });
        if (got <= 0) {
            closed_ = got == 0 || errno != EAGAIN;
            return false;
        }
    }
    return true;
}

} // namespace ghost

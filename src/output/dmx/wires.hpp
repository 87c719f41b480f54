#pragma once

#include "base/descriptor.hpp"
#include "base/time.hpp"
#include "output/dmx/packets.hpp"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include <deque>

namespace ghost::output::dmx {

/// A venue's universes, with their packets and sockets. Each address has a socket of its own, so that one that does not
/// answer fills no other's buffer.
class Wires {
public:
    struct Tally {
        std::uint64_t packets = 0;
        std::uint64_t dropped = 0;
        std::string error; ///< Of the last frame.
    };

    Wires(const Venue& venue, const Identity& sender);
    Wires(const Wires&) = delete;
    Wires& operator=(const Wires&) = delete;

    Universes& universes() { return universes_; }

    /// Sends every universe, as far as there is room by the deadline; the next call goes on from there. `frame` numbers
    /// the packets.
    void send(std::uint64_t frame, Clock::time_point deadline, Tally& tally);
    /// Sends black to the universes that `next` lacks, and ends their streams. It takes `farewell_frames` numbers.
    void part(const Wires* next, std::uint64_t frame);
    static constexpr std::uint64_t farewell_frames = 4;

private:
    struct Packet {
        Route route;
        Header header;
        sockaddr_in to;
        std::array<iovec, 2> parts;
    };
    struct Line {
        Descriptor socket;
        std::deque<Packet> packets;
        std::vector<mmsghdr> messages; ///< One for each packet.
        std::size_t sent = 0;
    };

    static void add(Line& line, const Route& route, const Header& header, std::span<const std::uint8_t> levels);
    /// Returns 0, or the system's reason why it could not be opened.
    int open(Line& line) const;
    /// As much as it takes now.
    void push(Line& line, Tally& tally);

    Universes universes_;
    std::uint32_t interface_;
    std::map<std::uint32_t, Line> lines_;
    std::vector<pollfd> full_;
};

} // namespace ghost::output::dmx

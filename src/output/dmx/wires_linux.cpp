#include "base/process.hpp"
#include "output/dmx/wires.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <system_error>
#include <utility>

namespace ghost::output::dmx {
namespace {

sockaddr_in socket_address(std::uint32_t address, std::uint16_t port) {
    return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(address)}};
}

std::string dotted(std::uint32_t address) {
    return fmt::format("{}.{}.{}.{}", address >> 24, (address >> 16) & 255, (address >> 8) & 255, address & 255);
}

} // namespace

void Wires::add(Line& line, const Route& route, const Header& header, std::span<const std::uint8_t> levels) {
    const auto part = [](std::span<const std::uint8_t> bytes) {
        return iovec{const_cast<std::uint8_t*>(bytes.data()), bytes.size()};
    };
    Packet& packet = line.packets.emplace_back(
        route, header, socket_address(route.address != 0 ? route.address : group_of(route.number), route.port));
    packet.parts = {part(packet.header.bytes()), part(levels)};
    line.messages.push_back(
        {{.msg_name = &packet.to, .msg_namelen = sizeof packet.to, .msg_iov = packet.parts.data(), .msg_iovlen = 2}});
}

Wires::Wires(const Venue& venue, const Identity& sender) : interface_(venue.dmx.interface) {
    for (const Fixture& fixture : venue.fixtures) {
        universes_.add(fixture);
    }
    std::set<Route> syncs;
    for (const auto& [route, universe] : universes_.all()) {
        add(lines_[route.address], route, Header::data(route, universe, sender, venue.dmx.sync_universe),
            universe.levels);
        if (universe.sync) {
            syncs.emplace(route.address, route.port, route.protocol, venue.dmx.sync_universe);
        }
    }
    for (const Route& route : syncs) {
        add(lines_[route.address], route, Header::sync(route.protocol, sender, route.number), {});
    }
    full_.reserve(lines_.size());
}

int Wires::open(Line& line) const {
    Descriptor made(socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    const int on = 1;
    const sockaddr_in local = socket_address(interface_, 0);
    if (!made || setsockopt(made.get(), SOL_SOCKET, SO_BROADCAST, &on, sizeof on) != 0 ||
        setsockopt(made.get(), IPPROTO_IP, IP_MULTICAST_IF, &local.sin_addr, sizeof local.sin_addr) != 0 ||
        bind(made.get(), reinterpret_cast<const sockaddr*>(&local), sizeof local) != 0) {
        return errno;
    }
    shutdown(made.get(), SHUT_RD);
    line.socket = std::move(made);
    return 0;
}

void Wires::push(Line& line, Tally& tally) {
    int reason = line.socket ? 0 : open(line);
    while (reason == 0 && line.sent < line.messages.size()) {
        const int sent = sendmmsg(line.socket.get(), &line.messages[line.sent],
                                  static_cast<unsigned>(line.messages.size() - line.sent), MSG_NOSIGNAL);
        reason = sent < 0 ? errno : 0;
        line.sent += std::max(sent, 0);
        tally.packets += std::max(sent, 0);
    }
    if (reason == EAGAIN || reason == EINTR) {
        full_.push_back({line.socket.get(), POLLOUT});
    } else if (reason != 0) {
        tally.error = fmt::format("cannot send {} {}: {}", line.socket ? "to" : "from",
                                  dotted(line.socket ? ntohl(line.packets[line.sent].to.sin_addr.s_addr) : interface_),
                                  std::generic_category().message(reason));
        tally.dropped += line.messages.size() - std::exchange(line.sent, line.messages.size());
    }
}

void Wires::send(std::uint64_t frame, Clock::time_point deadline, Tally& tally) {
    tally.error.clear();
    for (Line& line : lines_ | std::views::values) {
        line.sent = line.sent < line.messages.size() ? line.sent : 0; // Or the same last ones would never go.
        std::ranges::for_each(line.packets, [&](Packet& packet) { packet.header.set_sequence(frame); });
    }
    do {
        full_.clear();
        for (Line& line : lines_ | std::views::values) {
            if (line.sent < line.messages.size()) {
                push(line, tally);
            }
        }
    } while (!full_.empty() && Clock::now() < deadline && poll_until(full_, deadline));
    for (const auto& [address, line] : lines_) {
        if (line.sent < line.messages.size()) {
            tally.error = fmt::format("the packets for {} do not leave in time: it is absent, or the network is full",
                                      address == 0 ? "multicast" : dotted(address));
        }
    }
}

void Wires::part(const Wires* next, std::uint64_t frame) {
    universes_.fill({}, 0);
    for (Line& line : lines_ | std::views::values) {
        const std::deque<Packet> old = std::exchange(line.packets, {});
        line.messages.clear();
        line.sent = 0;
        for (const auto& [route, header, to, parts] : old) {
            const std::span levels(static_cast<const std::uint8_t*>(parts[1].iov_base), parts[1].iov_len);
            if (levels.empty() ? !line.packets.empty() : next == nullptr || !next->universes_.all().contains(route)) {
                add(line, route, header, levels);
            }
        }
    }
    // A receiver ignores the levels of a packet that ends its stream, of which E1.31 asks for three.
    Tally ignored;
    for (std::uint64_t count = 0; count < farewell_frames; ++count) {
        send(frame + count, Clock::now() + std::chrono::milliseconds(250), ignored);
        for (Line& line : lines_ | std::views::values) {
            std::ranges::for_each(line.packets, [](Packet& packet) { packet.header.terminate(); });
        }
    }
}

} // namespace ghost::output::dmx

#include "control/sender.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/process.hpp"
#include "control/midi_inputs.hpp"
#include "io/osc/packet.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::control {

using namespace std::chrono_literals;
using Kind = Event::Kind;

Sender::~Sender() {
    mail_.post([this] { ended_ = true; });
}

bool Sender::send(Events& events) {
    const std::unique_lock lock(mutex_, 1ms);
    if (!lock) {
        return false;
    }
    const bool behind = queued_.bytes().size() > most_queued_bytes;
    events.for_each([&](const Event& event, std::uint32_t) {
        if (!behind || event.kind >= Kind::reach_osc) {
            queued_.add(event);
        }
    });
    if (std::exchange(behind_, behind) != behind) {
        bulletin_.set_problem(hash("output"), behind ? "the show sends more MIDI and OSC than can go out" : "");
    }
    events.clear();
    mail_.wake();
    return true;
}

void Sender::run() {
    Events taken;
    for (Clock::time_point next = Clock::time_point::max(); !ended_; next = attend()) {
        wait_for(mail_.descriptor(), POLLIN, next);
        mail_.run();
        taken.clear();
        {
            const std::scoped_lock lock(mutex_);
            std::swap(taken, queued_);
        }
        taken.for_each([this](const Event& event, std::uint32_t) { take(event); });
    }
}

void Sender::take(const Event& event) {
    Destination& destination = destinations_[event.topic];
    if (event.kind >= Kind::reach_osc) {
        destination.name = event.name;
        destination.udp_port = static_cast<std::uint16_t>(event.numbers[1]);
        destination.claims += static_cast<int>(event.numbers[0]);
        open(event.topic, destination);
    } else if (destination.midi) {
        destination.midi->send(event.midi());
    } else if (destination.socket) {
        send_osc(destination, event);
    } else if (destination.looking_up && destination.retry_at == Clock::time_point() &&
               destination.backlog.bytes().size() < most_queued_bytes / most_devices) {
        destination.backlog.add(event);
    }
}

void Sender::open(Topic id, Destination& destination) try {
    if (destination.midi || destination.socket || destination.looking_up || destination.claims == 0 ||
        Clock::now() < destination.retry_at) {
        return;
    }
    if (std::ranges::count_if(destinations_, [](const auto& entry) {
            return entry.second.midi || entry.second.socket || entry.second.looking_up;
        }) >= std::ptrdiff_t{most_devices}) {
        fail("the show sends to over {} ports and hosts, and reaches only that many", most_devices);
    }
    if (destination.udp_port == 0) {
        destination.midi = std::make_unique<io::MidiOutput>(destination.name);
    } else if (!io::UdpSender::needs_lookup(destination.name)) {
        destination.socket.emplace(destination.name, destination.udp_port);
    } else {
        destination.looking_up = true;
        jobs_.add([this, id, name = destination.name, port = destination.udp_port] { look_up(id, name, port); });
        return;
    }
    bulletin_.set_problem(id, "");
} catch (const std::exception& error) {
    failed(id, destination, error.what());
}

void Sender::look_up(Topic id, const std::string& name, std::uint16_t port) {
    std::optional<io::UdpSender> socket;
    std::string why;
    try {
        socket.emplace(name, port);
    } catch (const Error& error) {
        why = error.what();
    }
    mail_.post([this, id, socket = std::move(socket), why] mutable {
        Destination& destination = destinations_[id];
        destination.looking_up = false;
        destination.socket = std::move(socket);
        if (destination.socket) {
            bulletin_.set_problem(id, "");
        } else {
            failed(id, destination, why);
        }
        std::exchange(destination.backlog, {}).for_each([this](const Event& event, std::uint32_t) { take(event); });
    });
}

void Sender::send_osc(Destination& destination, const Event& event) try {
    if (destination.socket) {
        destination.socket->send(io::write_osc({event.name, event.numbers, event.text.substr(1)}, event.text[0]));
    }
} catch (const Error& error) {
    failed(event.topic, destination, error.what());
}

void Sender::failed(Topic id, Destination& destination, std::string_view why) {
    destination.socket.reset();
    destination.retry_at = Clock::now() + 500ms;
    bulletin_.set_problem(id, fmt::format("{}; trying again", why));
}

Clock::time_point Sender::attend() {
    Clock::time_point next = Clock::time_point::max();
    for (auto entry = destinations_.begin(); entry != destinations_.end();) {
        auto& [id, destination] = *entry;
        open(id, destination);
        if (destination.midi) {
            destination.midi->flush();
            bulletin_.set_ports(false, destination.name,
                                destination.claims == 0 ? nullptr : &destination.midi->ports());
        }
        if (destination.claims == 0 && !destination.looking_up) {
            if (destination.midi) {
                jobs_.add([midi = std::move(destination.midi)] {});
            }
            bulletin_.set_problem(id, "");
            entry = destinations_.erase(entry);
        } else {
            next = destination.socket ? next : Clock::now() + 100ms;
            ++entry;
        }
    }
    return next;
}

} // namespace ghost::control

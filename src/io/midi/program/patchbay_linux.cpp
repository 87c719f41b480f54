#include "io/midi/bridge.hpp"
#include "io/midi/program/patchbay.hpp"

#include <alsa/asoundlib.h>
#include <fmt/format.h>
#include <jack/jack.h>

#include <algorithm>
#include <thread>

namespace ghost::io {
namespace {

std::string jack_name(const Patchbay::Connection& connection) { return connection.client + ":midi"; }

} // namespace

/// RtMidi tells neither that a port has gone nor that a server has, so each system has a client of ours that watches.
struct Patchbay::Systems {
    jack_client_t* jack = nullptr;
    snd_seq_t* sequencer = nullptr;
    std::shared_ptr<RtMidi> alsa_lister;
};

Patchbay::Patchbay(bool input, std::string name, Maker make, void (*on_lost)())
    : input_(input), name_(std::move(name)), make_(std::move(make)), on_lost_(on_lost),
      client_(fmt::format("ghostlight-{}-", getppid())), systems_(std::make_unique<Systems>()) {}

Patchbay::~Patchbay() {
    connections_.clear();
    idle_.clear();
    if (systems_->jack != nullptr) {
        jack_client_close(systems_->jack);
    }
}

std::vector<Patchbay::Port> Patchbay::list() {
    auto& [jack, sequencer, alsa_lister] = *systems_;
    const std::string watcher = fmt::format("{}{}", client_, getpid());
    if (sequencer == nullptr && access("/dev/snd/seq", R_OK | W_OK) == 0 &&
        snd_seq_open(&sequencer, "default", SND_SEQ_OPEN_INPUT, SND_SEQ_NONBLOCK) == 0) {
        snd_seq_set_client_name(sequencer, watcher.c_str());
        const int port = snd_seq_create_simple_port(
            sequencer, "watch", SND_SEQ_PORT_CAP_WRITE | SND_SEQ_PORT_CAP_NO_EXPORT, SND_SEQ_PORT_TYPE_APPLICATION);
        snd_seq_connect_from(sequencer, port, SND_SEQ_CLIENT_SYSTEM, SND_SEQ_PORT_SYSTEM_ANNOUNCE);
        alsa_lister = make_(RtMidi::LINUX_ALSA, watcher, {});
    }
    if (jack_client_t* opened =
            jack != nullptr ? nullptr : jack_client_open(watcher.c_str(), JackNoStartServer, nullptr)) {
        jack = opened;
        jack_on_shutdown(jack, [](void* self) { static_cast<Patchbay*>(self)->on_lost_(); }, this);
        jack_activate(jack);
    }

    std::vector<Port> ports;
    for (unsigned index = 0, count = alsa_lister ? alsa_lister->getPortCount() : 0; index < count; ++index) {
        ports.emplace_back(RtMidi::LINUX_ALSA, alsa_lister->getPortName(index));
    }
    if (jack != nullptr) {
        const char** names =
            jack_get_ports(jack, nullptr, JACK_DEFAULT_MIDI_TYPE, input_ ? JackPortIsOutput : JackPortIsInput);
        for (const char** name = names; name != nullptr && *name != nullptr; ++name) {
            ports.emplace_back(RtMidi::UNIX_JACK, *name);
        }
        jack_free(static_cast<void*>(names));
    }
    // A show that heard its own output would feed on it.
    std::erase_if(ports, [&](const Port& port) { return port.second.empty() || port.second.contains(client_); });
    return ports;
}

std::vector<Patchbay::Port> Patchbay::choose(const std::vector<Port>& ports) const {
    if (const auto whole = std::ranges::find(ports, name_, &Port::second); whole != ports.end() && !input_) {
        return {*whole};
    }
    std::vector<Port> chosen;
    for (const Port& port : ports) {
        if (!port_matches(name_, port.second) || (!input_ && !chosen.empty())) {
            continue;
        }
        // PipeWire and a2jmidid show ALSA's devices again as physical ports, and each message would be heard twice.
        if (port.first == RtMidi::UNIX_JACK && !chosen.empty() && chosen.front().first == RtMidi::LINUX_ALSA &&
            (port.second.starts_with("a2j:") || port.second.starts_with("Midi-Bridge:"))) {
            continue;
        }
        chosen.push_back(port);
    }
    return chosen;
}

/// A device that is replugged between two scans has the name that it had, and no connection.
void Patchbay::drop_broken() {
    snd_seq_event_t* event = nullptr;
    while (systems_->sequencer != nullptr && snd_seq_event_input(systems_->sequencer, &event) >= 0) {
        if (event->type == SND_SEQ_EVENT_PORT_EXIT) {
            const std::string address = fmt::format(" {}:{}", event->data.addr.client, event->data.addr.port);
            std::erase_if(connections_, [&](const auto& entry) { return entry.first.second.ends_with(address); });
        }
    }
    for (auto entry = connections_.begin(); entry != connections_.end();) {
        const auto& [port, connection] = *entry++;
        const jack_port_t* ours = port.first == RtMidi::UNIX_JACK
                                      ? jack_port_by_name(systems_->jack, jack_name(connection).c_str())
                                      : nullptr;
        if (ours != nullptr && jack_port_connected_to(ours, port.second.c_str()) == 0) {
            idle_.insert(connections_.extract(port));
        }
    }
    constexpr std::size_t most_idle = 16;
    if (idle_.size() > most_idle) {
        idle_.erase(idle_.begin());
    }
}

void Patchbay::open(const Port& port) try {
    if (const auto idle = idle_.find(port); idle != idle_.end()) {
        const std::string ours = jack_name(idle->second);
        const int outcome =
            jack_connect(systems_->jack, (input_ ? port.second : ours).c_str(), (input_ ? ours : port.second).c_str());
        if (outcome == 0 || outcome == EEXIST) {
            connections_.insert(idle_.extract(idle)).position->second.fresh = true;
        }
        return;
    }
    Connection connection{.client = fmt::format("{}{}-{}", client_, getpid(), ++opened_)};
    connection.midi = make_(port.first, connection.client, port.second);
    for (unsigned index = 0, count = connection.midi->getPortCount(); index < count; ++index) {
        if (connection.midi->getPortName(index) == port.second) {
            connection.midi->openPort(index, "midi");
            connections_.emplace(port, std::move(connection));
            return;
        }
    }
} catch (const RtMidiError&) { // NOLINT(bugprone-empty-catch): it is listed as not connected, and tried again
}

void Patchbay::await_delivery() const {
    // RtMidi hands it over in the next whole period, and the device takes it in that one or the next.
    for (int periods = 0; systems_->jack != nullptr && periods < 4; ++periods) {
        for (const auto start = jack_last_frame_time(systems_->jack); jack_last_frame_time(systems_->jack) == start;) {
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
        }
    }
}

std::string Patchbay::scan() {
    const std::vector<Port> ports = list();
    const std::vector<Port> chosen = choose(ports);
    drop_broken();
    std::erase_if(connections_, [&](const auto& entry) { return !std::ranges::contains(chosen, entry.first); });
    for (auto& [port, connection] : connections_) {
        connection.fresh = false;
    }
    std::string text;
    for (const Port& port : ports) {
        if (std::ranges::contains(chosen, port) && !connections_.contains(port)) {
            open(port);
        }
        text += fmt::format("{}{}\n", connections_.contains(port) ? '+' : '-', port.second);
    }
    return text;
}

} // namespace ghost::io

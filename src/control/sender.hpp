#pragma once

#include "base/jobs.hpp"
#include "base/mailbox.hpp"
#include "control/bulletin.hpp"
#include "control/event.hpp"
#include "io/midi/midi.hpp"
#include "io/osc/udp.hpp"

#include <memory>

namespace ghost::control {

/// The thread that sends MIDI and OSC.
class Sender {
public:
    static constexpr std::size_t most_queued_bytes = std::size_t{16} << 20;

    explicit Sender(Bulletin& bulletin) : bulletin_(bulletin), thread_(&Sender::run, this) {}
    ~Sender();

    /// Takes claims on destinations and the events for them, and leaves `events` empty. If the thread is in the way
    /// it takes nothing and returns false.
    bool send(Events& events);

private:
    struct Destination {
        std::string name;
        std::uint16_t udp_port = 0; ///< 0 for MIDI.
        int claims = 0;
        std::unique_ptr<io::MidiOutput> midi;
        std::optional<io::UdpSender> socket;
        bool looking_up = false;
        Events backlog; ///< What was said meanwhile.
        Clock::time_point retry_at;
    };

    void run();
    void take(const Event& event);
    void open(Topic id, Destination& destination);
    /// On a thread of the jobs.
    void look_up(Topic id, const std::string& name, std::uint16_t port);
    void send_osc(Destination& destination, const Event& event);
    void failed(Topic id, Destination& destination, std::string_view why);
    /// Returns when to do so again.
    Clock::time_point attend();

    Bulletin& bulletin_;
    Mailbox mail_;
    std::timed_mutex mutex_;
    Events queued_;
    bool behind_ = false;
    std::map<Topic, Destination> destinations_;
    bool ended_ = false;
    Jobs jobs_{8}; ///< Look-ups of names, and closings.
    std::jthread thread_;
};

} // namespace ghost::control

#pragma once

#include "base/mailbox.hpp"
#include "control/inbox.hpp"
#include "control/learner.hpp"
#include "control/midi_inputs.hpp"
#include "control/osc_router.hpp"
#include "io/osc/udp.hpp"

#include <condition_variable>

namespace ghost::control {

/// The thread that reads OSC and MIDI into an inbox. Its functions are for one other thread, and take effect in order.
class Receiver {
public:
    /// If `isolated` it opens no device, and hears only what is injected.
    Receiver(Inbox& inbox, Bulletin& bulletin, bool isolated);
    ~Receiver();

    /// Port 0 is not to listen. An address that cannot be had is a problem on the bulletin, and is tried again.
    void listen(std::string address, std::uint16_t port);
    /// Events of the kinds `hear_osc` and `hear_midi`.
    void claim(Events claims);
    void learn(std::uint64_t id, Learner::Lesson lesson);
    void cancel(std::uint64_t id);
    void inject_osc(std::string packet);
    void inject_midi(Events events);

    /// Returns once all that had come before the call is in the inbox, which is at once unless it came a moment ago,
    /// or at the deadline.
    void catch_up(Clock::time_point deadline);
    /// Whether packets are coming too fast for `catch_up` to be worth a frame's time. Asking starts the count again.
    bool flooded() { return rounds_.exchange(0) > flood_rounds; }

private:
    static constexpr std::uint64_t flood_rounds = 128;

    void run();
    /// Returns whether there may be more.
    bool read_some();
    void route(std::span<const std::byte> packet);
    Clock::time_point try_listening();
    void watch(int descriptor, bool on) const;

    Inbox& inbox_;
    Bulletin& bulletin_;
    bool isolated_;
    Mailbox mail_;
    Descriptor watched_;
    std::string address_;
    std::uint16_t port_ = 0;
    std::optional<io::UdpListener> socket_;
    OscRouter router_;
    MidiInputs midi_;
    Learner learner_;
    bool learning_midi_ = false;
    Events read_;
    Bulletin::Facts facts_; ///< Those of OSC.
    bool ended_ = false;

    std::atomic<bool> busy_;
    std::atomic<std::uint64_t> rounds_;
    std::atomic<std::uint64_t> asked_;
    std::uint64_t answered_ = 0;
    std::mutex mutex_;
    std::condition_variable caught_up_;
    std::jthread thread_;
};

} // namespace ghost::control

#include "engine/time/listener.hpp"

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/process.hpp"
#include "clock/beat_followers.hpp"
#include "clock/link/load.hpp"
#include "clock/ltc.hpp"
#include "clock/mtc.hpp"
#include "io/audio/capture.hpp"
#include "io/midi/midi.hpp"
#include "show/clock_settings.hpp"

#include <algorithm>

namespace ghost::engine {
namespace {

using namespace std::chrono_literals;
using clock::steady_seconds;

class LtcInput {
public:
    LtcInput(const std::string& device, std::uint32_t channel, TimecodeRate stated, TimecodeRate assumed)
        : capture_(device), channel_(static_cast<int>(channel)), follower_(clock::LtcRuns(stated, assumed)) {}

    const clock::Lead& listen() {
        std::array<float, 2048> samples{};
        for (audio::Capture::Block block; (block = capture_.read(channel_, samples)).count != 0;) {
            const double origin = steady_seconds(block.time) - decoder_.seconds();
            for (const clock::LtcFrame& frame : decoder_.decode(std::span(samples).first(block.count))) {
                follower_.hear(frame, origin + frame.end, steady_seconds(Clock::now()));
            }
        }
        tell_state();
        return follower_.lead();
    }

private:
    void tell_state() {
        const audio::CaptureRing& ring = *capture_.ring();
        if (const auto state = ring.state(); std::exchange(state_, state) == state) {
            return;
        }
        if (const std::string problem = ring.problem(); !problem.empty()) {
            log::warning("no LTC: {}", problem);
        } else if (state_ == audio::Port::State::open && channel_ >= ring.channels()) {
            log::warning("no LTC: the device has no channel {}, only {}", channel_ + 1, ring.channels());
        }
    }

    audio::Capture capture_;
    int channel_;
    audio::Port::State state_ = audio::Port::State::opening;
    clock::LtcDecoder decoder_{audio::sample_rate};
    clock::LtcFollower follower_;
};

/// Of the ports that match the name, it follows one: the first to send what it takes, until that falls silent.
template <typename Follower>
class MidiSource {
public:
    explicit MidiSource(const std::string& port) : name_(port), input_(port) {}

    int descriptor() const { return input_.descriptor(); }

    const clock::Lead& listen(auto setting) {
        while (const std::optional<io::MidiMessage> message = input_.next()) {
            if (Follower::takes(message->bytes) && (message->port == port_ || message->time > last_ + 1s)) {
                port_ = message->port;
                last_ = message->time;
                follower_.hear(message->bytes, steady_seconds(message->time), setting);
            }
        }
        const io::MidiPorts& ports = input_.ports();
        if (!std::ranges::contains(ports.connected, port_)) {
            follower_.lead().unplug();
        }
        if (const bool absent = ports.known && ports.connected.empty(); !std::exchange(absent_, absent) && absent) {
            log::warning("the clock is waiting for a MIDI port called \"{}\"", name_);
        }
        return follower_.lead();
    }

private:
    std::string name_;
    io::MidiInput input_;
    Follower follower_;
    std::string port_;
    Clock::time_point last_;
    bool absent_ = false;
};

class LinkInput {
public:
    const clock::Lead& listen(double quantum, std::uint64_t& peers) {
        const auto now = std::chrono::floor<std::chrono::microseconds>(Clock::now());
        const clock::LinkState state = peer_->read(now.time_since_epoch().count(), quantum);
        peers = state.peers;
        if (peers != 0) {
            follower_.hear(state.beat, state.tempo, quantum, steady_seconds(now));
        }
        return follower_.lead();
    }

private:
    std::unique_ptr<clock::LinkPeer> peer_ = clock::open_link();
    clock::LinkFollower follower_;
};

/// An input, and what it was made from.
template <typename Input, typename... Key>
class Slot {
public:
    /// Null unless `wanted`, or if it could not be made.
    Input* want(bool wanted, const Key&... key) {
        if (wanted != key_.has_value() || (wanted && key_ != std::tie(key...))) {
            input_.reset();
            key_ = wanted ? std::optional(std::tuple(key...)) : std::nullopt;
            try {
                input_ = wanted ? std::make_unique<Input>(key...) : nullptr;
            } catch (const std::exception& error) {
                log::error("{}", error.what());
            }
        }
        return input_.get();
    }

private:
    std::optional<std::tuple<Key...>> key_;
    std::unique_ptr<Input> input_;
};

} // namespace

struct Listener::Inputs {
    std::shared_ptr<const show::ClockSettings> settings = std::make_shared<show::ClockSettings>();
    Slot<LtcInput, std::string, std::uint32_t, TimecodeRate, TimecodeRate> ltc;
    Slot<MidiSource<clock::MtcFollower>, std::string> mtc;
    Slot<MidiSource<clock::BeatClockFollower>, std::string> midi;
    Slot<LinkInput> link;
    bool ended = false;
};

Listener::Listener(TimecodeRate assumed)
    : inputs_(std::make_unique<Inputs>()), thread_([this, assumed] { run(assumed); }) {}

Listener::~Listener() {
    mailbox_.post([this] { inputs_->ended = true; });
}

void Listener::configure(std::shared_ptr<const show::ClockSettings> settings) {
    mailbox_.post([this, settings = std::move(settings)] {
        inputs_->settings = settings ? settings : std::make_shared<show::ClockSettings>();
    });
}

void Listener::run(TimecodeRate assumed) {
    const show::TimecodeSettings off;
    const std::string nameless;
    for (; !inputs_->ended; mailbox_.run()) {
        const show::ClockSettings& settings = *inputs_->settings;
        const show::TimecodeSettings& ltc = settings.ltc ? *settings.ltc : off;
        const show::TimecodeSettings& mtc = settings.mtc ? *settings.mtc : off;
        Heard heard{};
        std::array<pollfd, 3> watched{{{mailbox_.descriptor(), POLLIN}, {-1, POLLIN}, {-1, POLLIN}}};
        Clock::time_point next = Clock::time_point::max();
        if (auto* input = inputs_->link.want(settings.link)) {
            heard.leads.link = input->listen(settings.quantum, heard.link_peers);
            next = Clock::now() + 10ms;
        }
        if (auto* input =
                inputs_->ltc.want(settings.ltc && ltc.file.empty(), ltc.name, ltc.channel, ltc.rate, assumed)) {
            heard.leads.ltc = input->listen();
            next = Clock::now() + 8ms;
        }
        if (auto* input = inputs_->mtc.want(settings.mtc.has_value(), mtc.name)) {
            heard.leads.mtc = input->listen(mtc.rate);
            watched[1].fd = input->descriptor();
        }
        if (auto* input = inputs_->midi.want(settings.midi.has_value(), settings.midi ? *settings.midi : nameless)) {
            heard.leads.midi = input->listen(settings.quantum);
            watched[2].fd = input->descriptor();
        }
        heard_.post(heard);
        poll_until(watched, next);
    }
}

} // namespace ghost::engine

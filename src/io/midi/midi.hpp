#pragma once

#include "base/time.hpp"
#include "io/midi/bridge.hpp"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

/// MIDI ports on ALSA and JACK. A port is named by any part of its name, in any case. It need not exist: it is looked
/// for five times a second, and again after it has gone. No JACK server is ever started.
///
/// Each object is for one thread at a time, and no call waits but the destructor, for up to a second.
namespace ghost::io {

struct MidiMessage {
    Clock::time_point time;              ///< When it arrived. JACK delivers once a period.
    std::span<const std::uint8_t> bytes; ///< One whole message with its status byte; SysEx from F0 to F7.
    std::string_view port;               ///< The whole name of the port that sent it.
};

/// Hears every port that matches. An empty name matches them all.
class MidiInput {
public:
    explicit MidiInput(std::string name) : bridge_("in", std::move(name)) {}

    /// The oldest message not yet taken, valid until the next call. Past a megabyte unread, the oldest are dropped.
    std::optional<MidiMessage> next();
    /// Polls as readable when `next` has more, once it has returned nothing.
    int descriptor() const { return bridge_.descriptor(); }
    /// As far as `next` has read.
    const MidiPorts& ports() const { return bridge_.ports(); }

private:
    MidiBridge bridge_;
};

/// Sends to the first port that matches. A port that appears is sent the last value of each controller, and the notes
/// still on are ended when this object or its process does, however that happens.
class MidiOutput {
public:
    explicit MidiOutput(std::string name) : bridge_("out", std::move(name)) {}

    /// Queues one whole message.
    void send(std::span<const std::uint8_t> bytes) { bridge_.outgoing().add({.bytes = bytes}); }
    /// Hands over what is queued, and brings `ports` up to date.
    void flush();
    const MidiPorts& ports() const { return bridge_.ports(); }

private:
    MidiBridge bridge_;
};

} // namespace ghost::io

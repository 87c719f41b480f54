#pragma once

#include "base/descriptor.hpp"
#include "io/midi/records.hpp"

#include <string>
#include <thread>
#include <vector>

namespace ghost::io {

struct MidiPorts {
    bool known = false; ///< False until the ports have been looked for once.
    std::vector<std::string> connected;
    std::vector<std::string> others;

    bool operator==(const MidiPorts&) const = default;
};

/// Whether `name` is part of the port's, in any case. A number counts whole, so "out 1" is no part of "out 10".
bool port_matches(std::string_view name, std::string_view port);

/// Keeps a `ghostlight-midi` running, which is where RtMidi is. That library can crash or spin when a JACK server goes
/// away, prints what it likes, and brings three others with it, none of which a show may suffer from.
class MidiBridge {
public:
    /// `direction` is "in" or "out".
    MidiBridge(std::string direction, std::string name);
    ~MidiBridge();
    MidiBridge(const MidiBridge&) = delete;
    MidiBridge& operator=(const MidiBridge&) = delete;

    int descriptor() const { return ours_.get(); }
    /// The next message. Takes note of the lists of ports before it.
    std::optional<MidiRecord> next();
    MidiRecordWriter& outgoing() { return outgoing_; }
    const MidiPorts& ports() const { return ports_; }

private:
    void keep_running(const std::string& direction, const std::string& name) const;

    Descriptor ours_;
    Descriptor theirs_;
    MidiRecordReader incoming_;
    MidiRecordWriter outgoing_;
    MidiPorts ports_;
    std::jthread keeper_;
};

} // namespace ghost::io

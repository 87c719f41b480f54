#pragma once

#include <rtmidi/RtMidi.h>

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace ghost::io {

/// Keeps RtMidi connected to the ports that match a name, as they come and go.
class Patchbay {
public:
    /// Makes the object for a port that is about to be opened: an RtMidiIn or an RtMidiOut.
    using Maker = std::function<std::shared_ptr<RtMidi>(RtMidi::Api, const std::string& client, std::string port)>;

    struct Connection {
        std::shared_ptr<RtMidi> midi;
        std::string client;
        bool fresh = true; ///< Made by the last `scan`.
    };
    using Port = std::pair<RtMidi::Api, std::string>;

    /// `on_lost` is called, on any thread, when the JACK server goes away, after which libjack is not to be trusted.
    Patchbay(bool input, std::string name, Maker make, void (*on_lost)());
    ~Patchbay();
    Patchbay(const Patchbay&) = delete;
    Patchbay& operator=(const Patchbay&) = delete;

    /// Brings the connections up to date, and returns the text of a `ports` record.
    std::string scan();
    /// Returns once what has been sent has reached its port, which under a server that has stalled is never.
    void await_delivery() const;
    const std::map<Port, Connection>& connections() const { return connections_; }

private:
    struct Systems;

    std::vector<Port> list();
    std::vector<Port> choose(const std::vector<Port>& ports) const;
    void drop_broken();
    void open(const Port& port);

    bool input_;
    std::string name_;
    Maker make_;
    void (*on_lost_)();
    std::string client_; ///< How the names of all our own clients begin.
    unsigned opened_ = 0;
    std::unique_ptr<Systems> systems_;
    std::map<Port, Connection> connections_;
    /// Those of JACK ports that have gone. Closing one just as its device came back would stall the server.
    std::map<Port, Connection> idle_;
};

} // namespace ghost::io

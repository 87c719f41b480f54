#pragma once

#include "base/process.hpp"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace ghost::test {

/// A JACK server of the test's own, on the dummy driver, with periods of 256 samples at 48 kHz. It is the default
/// server of this process and of every child, from construction on. Construct it before other threads start.
class JackServer {
public:
    explicit JackServer(bool started = true);
    ~JackServer() { stop(); }
    JackServer(const JackServer&) = delete;
    JackServer& operator=(const JackServer&) = delete;

    /// Returns once it answers.
    void start();
    /// Every MidiPeer must have been destroyed.
    void stop();

private:
    Descriptor lock_;
    std::string name_;
    std::unique_ptr<Process> process_;
};

/// A MIDI device on that server, with the ports NAME:out and NAME:in. Destroying it unplugs it.
class MidiPeer {
public:
    using Message = std::vector<std::uint8_t>;

    explicit MidiPeer(const std::string& name);
    ~MidiPeer();

    /// How many ports hear what it sends, and how many send to it.
    int listeners() const;
    int senders() const;

    /// Sends them in the next period, as many as fit, and returns at once. Any thread may call it.
    void send(const std::vector<Message>& messages);
    /// As `send`, and returns once every listener has been handed them.
    void deliver(const std::vector<Message>& messages);
    /// All that it has been sent so far.
    std::vector<Message> received() const;

private:
    struct Client;

    std::unique_ptr<Client> client_;
};

} // namespace ghost::test

#pragma once

#include "io/midi/bridge.hpp"

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <set>

namespace ghost::control {

/// What the threads that hold the devices tell about them, for any thread.
class Bulletin {
public:
    struct Facts {
        std::string osc_address; ///< Where OSC is heard, as "127.0.0.1:9000"; empty if nowhere.
        std::uint64_t osc_packets = 0;
        std::uint64_t osc_refused = 0;
        std::string_view osc_refusal;                     ///< The last reason.
        std::string last_osc;                             ///< The last address that came.
        std::map<std::string, io::MidiPorts> midi_inputs; ///< By the name that nodes give.
        std::map<std::string, io::MidiPorts> midi_outputs;
    };

    /// `wake` is called when the problems change.
    explicit Bulletin(std::function<void()> wake) : wake_(std::move(wake)) {}

    void change(const std::function<void(Facts&)>& edit);
    Facts facts() const;
    /// Notes what a name matches now, or with null that it is no longer asked for, and logs the news.
    void set_ports(bool input, const std::string& name, const io::MidiPorts* ports);

    /// Each subject has one at most, and an empty message ends it.
    void set_problem(std::uint64_t subject, std::string message);
    std::set<std::string> problems() const;
    std::uint64_t problems_version() const { return version_; }

private:
    std::function<void()> wake_;
    mutable std::mutex mutex_;
    Facts facts_;
    std::map<std::uint64_t, std::string> problems_;
    std::atomic<std::uint64_t> version_;
};

} // namespace ghost::control

#pragma once

#include "control/claim.hpp"

#include <bitset>

namespace ghost::control {

/// What a node sends. However often the node is called, only the last call of a frame that runs is heard. The notes
/// that it started end when it goes, or turns to another port. Keep it in the node's Local.
class Mouth {
public:
    explicit Mouth(Service& service) : service_(service), claim_(service) {}
    ~Mouth();

    /// Starts each call of the node. `kind` is `reach_osc` or `reach_midi`. An empty name is nowhere.
    void begin(bool held, Event::Kind kind, std::string_view name, int udp_port = 0);
    void say_midi(std::span<const std::uint8_t> bytes);
    /// `text` is as Event has it.
    void say_osc(std::string_view address, std::span<const double> numbers, std::string_view text);

private:
    friend class Service;

    void flush();
    void end_notes();

    Service& service_;
    Claim claim_;
    Events said_;
    std::bitset<std::size_t{16} * 128> sounding_;
    bool muted_ = true;
    bool listed_ = false; ///< Among those that the service will flush.
};

} // namespace ghost::control

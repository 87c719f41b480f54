#pragma once

#include "control/event.hpp"
#include "io/osc/packet.hpp"

#include <map>
#include <string>

namespace ghost::control {

/// Turns OSC packets into an event for each address that nodes listen on. Either side may be a pattern.
class OscRouter {
public:
    static constexpr int most_patterns = 64; ///< In one packet.
    static constexpr std::size_t most_event_bytes = std::size_t{8} << 20;

    /// `change` is 1 or -1.
    void claim(std::string_view address, int change);

    /// Adds the events of a whole packet, or else returns why it adds none.
    std::string_view route(std::span<const std::byte> packet, Events& events);

private:
    using Claims = std::map<std::string, int, std::less<>>;

    void route(const io::OscMessage& message);

    Claims plain_;
    Claims patterns_;
    Events made_;
    int patterns_met_ = 0;
    bool finite_ = true;
};

} // namespace ghost::control

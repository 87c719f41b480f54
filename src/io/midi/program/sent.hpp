#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace ghost::io {

/// What has been sent to a MIDI port and still has an effect there.
class SentMidi {
public:
    using Message = std::vector<std::uint8_t>;

    void add(std::span<const std::uint8_t> message);

    /// What brings a device that has just appeared up to date: programs, controllers and pitch bends.
    std::vector<Message> settings() const;
    /// What ends every note, and lifts every sustain pedal, that is down.
    std::vector<Message> endings() const;

private:
    std::map<std::array<std::uint8_t, 2>, Message> last_; ///< By status, and by number where there is one.
};

} // namespace ghost::io

#pragma once

#include "io/audio/source.hpp"

namespace ghost::audio {

/// The frame thread's side of the output device.
class Speaker {
public:
    /// As for Port and Connection.
    Speaker(std::string device, int buffer, std::function<void()> changed)
        : mixer_(std::make_shared<Mixer>(std::move(device), buffer)), connection_(mixer_, std::move(changed)) {}

    const Port& port() const { return *mixer_; }
    /// Whether everything has faded out.
    bool is_idle() const { return parts_.empty(); }

    /// Plays these, and fades out whatever else was playing.
    void play(const Transport& transport, std::span<const Term> terms);

private:
    std::shared_ptr<Mixer> mixer_;
    Connection connection_;
    std::vector<Part> parts_;                 ///< Sorted by voice.
    std::vector<Clock::time_point> named_at_; ///< When each was last among the terms.
};

} // namespace ghost::audio

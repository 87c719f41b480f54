#pragma once

#include "io/audio/sounds.hpp"
#include "video/playhead.hpp"

namespace ghost::video {

/// A clip's sound, laid along the show where its picture is. It is decoded only once some node has it on a wire.
class Soundtrack {
public:
    Soundtrack(audio::Sounds& sounds, std::uint64_t key);

    audio::Wire wire() const { return sound_.wire(); }
    void follow(const std::shared_ptr<const Clip>& clip, const std::optional<Reel>& reel, const Moment& moment,
                double show_seconds);
    /// True once, if a node has asked for the sound since the last `follow` left it out.
    bool newly_heard() { return sound_.mix.asked_for && !std::exchange(heard_, true); }

private:
    /// What a stream is decoded for.
    struct Cut {
        std::uint64_t version = 0;
        double start = 0;
        double span = 0;
        double speed = 0;

        /// The same but for a speed that nobody would hear to differ.
        bool is_like(const Cut& other) const;
    };

    void open(const std::shared_ptr<const Clip>& clip, const Cut& cut, double show_seconds);
    void place(const Reel& reel, const Moment& moment, bool audible);

    audio::Sounds& sounds_;
    std::shared_ptr<audio::Source> source_ = std::make_shared<audio::Source>();
    audio::Sound sound_;
    Cut playing_;
    Cut coming_;
    double coming_since_ = 0;
    bool heard_ = false;
};

} // namespace ghost::video

#pragma once

#include "io/audio/mix.hpp"
#include "io/audio/speaker.hpp"
#include "io/audio/streamer.hpp"
#include "io/audio/wire.hpp"

#include <optional>

namespace ghost::audio {

class Sounds;

/// What one node gives out. Its Sounds must outlive it.
class Sound {
public:
    /// `key` is the node's, for reporting problems. An `audible` sound is played.
    Sound(Sounds& sounds, std::uint64_t key, bool audible = false);
    ~Sound();
    Sound(const Sound&) = delete;
    Sound& operator=(const Sound&) = delete;

    Wire wire() const { return wire_; }
    /// Call it after any change to the mix or its sources, the passing of time included.
    Wire renew();

    Mix mix;
    std::string problem;              ///< With it, the node is in error though it runs.
    std::shared_ptr<const Port> port; ///< Its problems count too.

private:
    friend class Sounds;

    Sounds& sounds_;
    std::uint64_t key_;
    bool audible_;
    Wire wire_;
};

/// All the sounds of an engine, and the device that plays them. With none, it has no thread and no device. For the
/// frame thread, and only `settle` blocks.
class Sounds {
public:
    /// `wake` is called from any thread when a device has come or gone.
    explicit Sounds(std::function<void()> wake) : wake_(std::move(wake)) {}

    // For the engine.

    /// Sound is mixed `latency` seconds before it is heard, which is `delay` seconds after its time.
    void set_output(const std::string& device, double latency, double delay);
    /// Before a frame is evaluated, or a held one again. An `exact` one opens no device and hears no input.
    void begin(bool exact) { exact_ = exact; }
    /// After an exact frame has been evaluated: whether it has to `settle`.
    bool pending() const;
    /// Waits for the frame's files. True if their nodes must then run again.
    bool settle();
    /// After a frame has been played.
    void keep_time(const Transport& transport) { transport_ = transport; }
    /// Hands what has changed to the output, and opens that once the show is `playing`.
    void play(bool playing);
    /// Replaces `terms` with all that is played. Returns whether the show has an output.
    bool list_audible(std::vector<Term>& terms) const;
    /// Whether the output is open, and so needs to hear of edits even while the show is held.
    bool is_heard() const { return speaker_.has_value(); }

    /// Calls `visit(key, message)` for each node that has a problem.
    void for_each_problem(const std::function<void(std::uint64_t, std::string)>& visit) const;
    /// Changes whenever those do.
    std::uint64_t problems_version() const;

    // For the nodes.

    Mix& find(Wire wire);
    bool exact() const { return exact_; }
    const std::function<void()>& wake() const { return wake_; }
    Streamer& streamer() { return streamer_; }
    Fft& fft() { return fft_; }

private:
    friend class Sound;

    void for_each_stream(auto&& visit) const;
    const Port* port_of(const Sound& sound) const;

    std::function<void()> wake_;
    Fft fft_;
    Streamer streamer_;
    Pool<SoundTag, Sound*> sounds_;
    Mix silence_{fft_};
    bool exact_ = true;

    std::string device_;
    int buffer_ = 0;
    Clock::duration delay_{};
    std::optional<Speaker> speaker_;
    Transport transport_;
    std::vector<Term> audible_;
};

} // namespace ghost::audio

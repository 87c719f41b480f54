#pragma once

#include "io/audio/capture.hpp"
#include "io/audio/sinc.hpp"
#include "io/audio/stream.hpp"

namespace ghost::audio {

/// Where the show was at one moment, and how fast it was going. The sound runs on from there until it is told more.
struct Transport {
    double seconds = 0;
    Clock::time_point time;
    double speed = 0;
};

/// A file or an input as the speakers play it. Apart from what it plays, it is the audio callback's alone.
struct Voice {
    std::shared_ptr<Stream> stream; ///< One of these two is set.
    std::shared_ptr<CaptureRing> input;

    Stereo gain;            ///< As it is now.
    Placement placement;    ///< As it is being played, on the mixer's own count of samples.
    std::int64_t begin = 0; ///< The last that was asked for,
    std::int64_t lag = 0;   ///< and how much later than that it was started.
    double place = 0;       ///< In the input.
};

/// What a voice should be doing.
struct Part {
    std::shared_ptr<Voice> voice;
    Stereo gain;
    Placement placement;
    bool cued = false;             ///< Its `begin` was not known ahead, so it starts late rather than lose its attack.
    std::array<int, 2> channels{}; ///< Of the input, for the left and the right.
};

/// The audio callback of the output. It mixes the files on the show's own count of samples, and then resamples the mix
/// once, which takes care of both varispeed and the card's drift.
class Mixer : public Port {
public:
    Mixer(std::string device, int buffer) : Port(Direction::output, std::move(device), buffer) {}

    /// For the frame thread. A voice that is left out stops dead, so first give it no gain for a moment.
    void send(const Transport& transport, std::span<const Part> parts);

    void start(int channels) override;
    void process(std::span<float> samples, Clock::time_point now) override;

private:
    static constexpr int block = 256; ///< Gains change, and jumps are faded across, over so many samples.
    static constexpr int fresh = 4;   ///< A bit of `middle_`.

    struct Score {
        Transport transport;
        std::vector<Part> parts;
    };

    /// Sets `step_`, and jumps if need be, so that the next sample is what the show has at `heard`.
    void steer(const Transport& transport, Clock::time_point heard);
    void play_files(std::span<Stereo> out);
    void mix_block();
    void mix_file(const Part& part, std::span<Stereo> out) const;
    void add_input(const Part& part, std::span<Stereo> out, Clock::time_point captured);

    /// The frame thread writes the back one and the callback reads the front one. Each swaps its own with the middle.
    std::array<Score, 3> scores_;
    int back_ = 0;
    std::atomic<int> middle_ = 1;
    int front_ = 2;

    std::unique_ptr<Sinc> sinc_; ///< Made off the frame thread.
    int channels_ = 2;
    SampleClock clock_;
    std::int64_t played_ = 0; ///< Samples since the device was opened.
    bool running_ = false;
    double step_ = 1;        ///< Samples of the show for each of the device.
    std::int64_t count_ = 0; ///< Samples that have been mixed.
    std::int64_t shift_ = 0; ///< The show's position less that count.
    std::array<Stereo, std::size_t{4} * block> mixed_{};
    int filled_ = 0;
    double place_ = 0; ///< Of the next sample, in `mixed_`.
    std::array<Stereo, std::size_t{2} * block> captured_{};
};

} // namespace ghost::audio

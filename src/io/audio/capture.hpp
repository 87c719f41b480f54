#pragma once

#include "io/audio/devices.hpp"
#include "io/audio/sample_clock.hpp"

namespace ghost::audio {

/// The last two thirds of a second of an input device. Any threads may read it while the device writes.
class CaptureRing : public Port {
public:
    static constexpr std::int64_t capacity = 1 << 15;
    /// How far behind `count` it is safe to read.
    static constexpr std::int64_t reach = capacity * 3 / 4;

    explicit CaptureRing(std::string device);

    /// Samples of each channel so far, over every opening.
    std::int64_t count() const { return count_; }
    /// Of the device, or 0 before it has been opened.
    int channels() const { return channels_; }
    /// The count at the latest opening.
    std::int64_t opened_at() const { return opened_at_; }
    /// When a sample since then reached this machine. It may move by a fraction of a millisecond between calls.
    Clock::time_point time_of(std::int64_t index) const { return origin_.load() + duration_of(index); }

    /// Channels count from 0, and one that the device lacks is silent.
    float sample(std::int64_t index, int channel) const {
        return channel < 0 || channel >= channels_.load(std::memory_order_relaxed)
                   ? 0
                   : samples_[(channel * capacity) + (index & (capacity - 1))].load(std::memory_order_relaxed);
    }

    void start(int channels) override;
    void process(std::span<float> samples, Clock::time_point now) override;

private:
    std::vector<std::atomic<float>> samples_; ///< Channel after channel.
    std::atomic<std::int64_t> count_ = 0;
    std::atomic<std::int64_t> opened_at_ = 0;
    std::atomic<int> channels_ = 0;
    std::atomic<Clock::time_point> origin_;
    SampleClock clock_;
};

/// Listens to an input device, whenever that is there. Any number may listen to one. No call blocks, and `read`
/// allocates nothing. For one thread at a time.
class Capture {
public:
    /// `device` and `changed` are as for Port and Connection.
    explicit Capture(std::string device, std::function<void()> changed = {});

    struct Block {
        std::size_t count = 0;
        Clock::time_point time; ///< Of the first sample. The others follow at `sample_rate`.
        bool after_gap = false; ///< Samples before it were lost: the device was away, or `read` was half a second late.
    };

    /// Takes the oldest samples that have not been read, as many as there are and fit, of one channel (from 0).
    Block read(int channel, std::span<float> samples);

    /// Has the device's `state`, `problem` and `channels`.
    const std::shared_ptr<CaptureRing>& ring() const { return ring_; }

private:
    std::shared_ptr<CaptureRing> ring_;
    Connection connection_;
    std::int64_t next_ = -1;
};

} // namespace ghost::audio

#include "io/audio/capture.hpp"

#include <cmath>

namespace ghost::audio {

CaptureRing::CaptureRing(std::string device)
    : Port(Direction::input, std::move(device), 512), samples_(capacity * most_channels) {}

void CaptureRing::start(int channels) {
    channels_ = channels;
    opened_at_ = count();
    clock_ = {};
}

void CaptureRing::process(std::span<float> samples, Clock::time_point now) {
    const int channels = channels_;
    std::int64_t index = count_;
    for (std::size_t at = 0; at + channels <= samples.size(); ++index) {
        for (int channel = 0; channel < channels; ++channel) {
            const float value = samples[at++]; // A monitor gives whatever another program played.
            samples_[(channel * capacity) + (index & (capacity - 1))].store(std::abs(value) < 1000 ? value : 0,
                                                                            std::memory_order_relaxed);
        }
    }
    origin_ = clock_.observe(index, now);
    count_ = index;
}

Capture::Capture(std::string device, std::function<void()> changed)
    : ring_(std::make_shared<CaptureRing>(std::move(device))), connection_(ring_, std::move(changed)) {}

Capture::Block Capture::read(int channel, std::span<float> samples) {
    const std::int64_t end = ring_->count();
    const std::int64_t opened = ring_->opened_at();
    const std::int64_t first = std::max({next_, opened, end - CaptureRing::reach});
    const std::int64_t count = std::min(end - first, std::ssize(samples));
    if (count <= 0) {
        return {};
    }
    for (std::int64_t at = 0; at < count; ++at) {
        samples[at] = ring_->sample(first + at, channel);
    }
    const bool after_gap = first != next_ || first == opened;
    next_ = first + count;
    return {static_cast<std::size_t>(count), ring_->time_of(first), after_gap};
}

} // namespace ghost::audio

#include "io/audio/decoder.hpp"

#include <numeric>
#include <utility>

namespace ghost::audio {

Decoder::Decoder(const std::filesystem::path& file) {
    auto opened = std::make_unique<SoundFile>(file);
    const std::int64_t length = length_of(*opened);
    *this = Decoder(std::move(opened), length);
}

Decoder::Decoder(std::unique_ptr<Reader> reader, std::int64_t length)
    : file_(std::move(reader)), step_(static_cast<double>(file_->length()) / static_cast<double>(length)) {
    if (step_ != 1) {
        sinc_ = std::make_unique<Sinc>(step_);
    }
}

std::int64_t Decoder::length_of(const SoundFile& file) {
    return std::max<std::int64_t>(samples_in(static_cast<double>(file.length()) / file.rate()), 1);
}

void Decoder::fold(std::int64_t first, std::span<Stereo> samples) {
    const int channels = file_->channels();
    interleaved_.resize(samples.size() * channels);
    file_->read(first, interleaved_);
    const int right = std::min(channels - 1, 1);
    for (const float* from = interleaved_.data(); Stereo& sample : samples) {
        const float rest = 0.5F * std::accumulate(from + right + 1, from + channels, 0.0F);
        sample = {from[0] + rest, from[right] + rest};
        from += channels;
    }
}

void Decoder::slide(std::int64_t first, std::int64_t end) {
    std::vector<Stereo> window = std::exchange(window_, {}); // Which stays empty if reading fails.
    const std::int64_t passed = first - window_first_;
    window.erase(window.begin(), passed >= 0 && passed < std::ssize(window) ? window.begin() + passed : window.end());
    const std::int64_t kept = std::min(std::ssize(window), end - first);
    window.resize(end - first);
    fold(first + kept, std::span(window).subspan(kept));
    // The wave goes on past each end as its own image, turned about that end. Silence there would ring in a loop.
    const auto extend = [&](std::int64_t edge, std::int64_t outwards) {
        const auto inside = [&](std::int64_t index) { return index >= 0 && index < std::ssize(window); };
        for (std::int64_t by = outwards; inside(edge + by) && inside(edge - by); by += outwards) {
            window[edge + by] = (window[edge] * 2) - window[edge - by];
        }
    };
    extend(-first, -1);
    extend(file_->length() - 1 - first, 1);
    window_ = std::move(window);
    window_first_ = first;
}

void Decoder::read(std::int64_t first, std::span<Stereo> samples) {
    if (!sinc_) {
        fold(first, samples);
        return;
    }
    const auto place = [this](std::int64_t index) { return static_cast<double>(index) * step_; };
    slide(static_cast<std::int64_t>(place(first)) - sinc_->reach(),
          static_cast<std::int64_t>(place(first + std::ssize(samples))) + sinc_->reach() + 1);
    for (Stereo& sample : samples) {
        sample = sinc_->at(window_.data(), place(first++) - static_cast<double>(window_first_));
    }
}

} // namespace ghost::audio

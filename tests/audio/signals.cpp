#include "audio/signals.hpp"

#include "base/error.hpp"

#include <cmath>
#include <numbers>
#include <random>

namespace ghost::test {

Samples sine(double hertz, double amplitude, double seconds, int rate) {
    Samples samples(std::llround(seconds * rate));
    for (double at = 0; float& sample : samples) {
        sample = static_cast<float>(amplitude * std::sin(2 * std::numbers::pi * hertz * at++ / rate));
    }
    return samples;
}

Samples noise(double rms, double seconds, int rate, unsigned seed) {
    std::minstd_rand dice(seed);
    Samples samples(std::llround(seconds * rate));
    for (float& sample : samples) {
        sample = static_cast<float>(((static_cast<double>(dice()) / (1U << 30)) - 1) * std::numbers::sqrt3 * rms);
    }
    return samples;
}

Samples interleave(const Samples& left, const Samples& right) {
    Samples both(2 * left.size());
    for (std::size_t at = 0; at < left.size(); ++at) {
        both[2 * at] = left[at];
        both[(2 * at) + 1] = right.at(at);
    }
    return both;
}

double rms(std::span<const float> samples) {
    double sum = 0;
    for (const double sample : samples) {
        sum += sample * sample;
    }
    return std::sqrt(sum / static_cast<double>(samples.size()));
}

void write_sound(const std::filesystem::path& file, const Samples& samples, int rate, int channels, int format) {
    const std::string draft = file.string() + ".draft";
    SF_INFO info{.samplerate = rate, .channels = channels, .format = format};
    SNDFILE* sound = sf_open(draft.c_str(), SFM_WRITE, &info);
    if (sound == nullptr) {
        fail("cannot write {}: {}", draft, sf_strerror(nullptr));
    }
    const sf_count_t piece = sf_count_t{4096} * channels; // The Vorbis encoder keeps what it is given on the stack.
    for (sf_count_t at = 0; at < std::ssize(samples); at += piece) {
        sf_write_float(sound, &samples[at], std::min(piece, std::ssize(samples) - at));
    }
    sf_close(sound);
    std::filesystem::rename(draft, file);
}

} // namespace ghost::test

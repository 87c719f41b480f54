#pragma once

#include <sndfile.h>

#include <filesystem>
#include <span>
#include <vector>

/// Sounds whose truth is known.
namespace ghost::test {

using Samples = std::vector<float>;

Samples sine(double hertz, double amplitude, double seconds, int rate = 48000);
/// White, and the same for one seed.
Samples noise(double rms, double seconds, int rate = 48000, unsigned seed = 1);
Samples interleave(const Samples& left, const Samples& right);

double rms(std::span<const float> samples);

/// Replaces the file in one step.
void write_sound(const std::filesystem::path& file, const Samples& samples, int rate = 48000, int channels = 1,
                 int format = SF_FORMAT_WAV | SF_FORMAT_FLOAT);

} // namespace ghost::test

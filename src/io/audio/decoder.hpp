#pragma once

#include "io/audio/sinc.hpp"
#include "io/audio/sound_file.hpp"

namespace ghost::audio {

/// A sound file in stereo at `sample_rate`. One channel feeds both sides, and any after the second are added to both at
/// half their level. It blocks and throws as SoundFile does.
class Decoder {
public:
    explicit Decoder(const std::filesystem::path& file);
    /// Stretches all that `reader` has to `length` samples.
    Decoder(std::unique_ptr<Reader> reader, std::int64_t length);

    /// The length of a file once it has been converted.
    static std::int64_t length_of(const SoundFile& file);

    /// The samples from `first` on.
    void read(std::int64_t first, std::span<Stereo> samples);

private:
    /// At the file's own rate.
    void fold(std::int64_t first, std::span<Stereo> samples);
    /// Makes `window_` the file's samples from `first` to `end`, reading only those that it lacks.
    void slide(std::int64_t first, std::int64_t end);

    std::unique_ptr<Reader> file_;
    double step_ = 1; ///< Takes the file's length to a whole number, so that a loop has no seam.
    std::unique_ptr<Sinc> sinc_;
    std::vector<float> interleaved_;
    std::vector<Stereo> window_;
    std::int64_t window_first_ = 0;
};

} // namespace ghost::audio

#pragma once

#include "io/audio/fft.hpp"
#include "io/audio/source.hpp"

namespace ghost::audio {

/// Onsets and tempo are found in short spectra, one every `hop_length` samples whatever the frame rate.
constexpr std::int64_t hop_length = 256;
/// How many of those a frame can look back over: a quarter of a second.
constexpr std::int64_t most_hops = 48;
/// The bins, of a 1,024-sample spectrum, at which a hop's bands begin and end.
constexpr std::array<int, 25> hop_edges{1,  2,  3,  4,  5,   7,   9,   11,  14,  18,  22,  28, 35,
                                        43, 53, 66, 81, 100, 123, 152, 187, 230, 275, 320, 370};
constexpr double hop_bin_hertz = sample_rate / 1024.0;
/// The amplitude in each band.
using Hop = std::array<float, hop_edges.size() - 1>;

enum class Side : std::uint8_t { both, left, right };

/// A sum of sources, as analysis sees it. Each result is worked out when it is first asked for, and then serves every
/// analyser until `forget`.
class Mix {
public:
    explicit Mix(Fft& fft) : fft_(fft) {}

    /// Each source is in it once.
    std::vector<Term> terms;
    bool asked_for = false; ///< Some node has had it on a wire.

    /// Adds another mix's terms. Fill one mix at a time.
    void add(const Mix& other, Stereo gain);

    /// For when the terms or the frame have changed.
    void forget() {
        known_ = 0;
        ++version_;
    }

    /// A count of samples that the latest ones end at.
    std::int64_t head() const;

    /// The latest samples, `longest_window` at most.
    std::span<const Stereo> samples(std::int64_t count);

    /// Of the latest `size` samples. Both sides are averaged.
    std::span<const float> spectrum(std::size_t size, Side side = Side::both);

    /// The one that ends at sample `index * hop_length`, among the `most_hops` latest.
    const Hop& hop(std::int64_t index);

private:
    template <typename T>
    struct Cached {
        std::uint64_t version = 0;
        T value{};
    };

    Fft& fft_;
    std::uint64_t version_ = 1;
    std::vector<Stereo> samples_;
    std::int64_t known_ = 0; ///< At the end of those.
    std::array<std::array<Cached<std::vector<float>>, 3>, Fft::sizes> spectra_;
    std::vector<Cached<Hop>> hops_; ///< The latest first.
};

/// The latest hop that ends at or before a count of samples.
inline std::int64_t hop_at(std::int64_t head) { return (head - (head & (hop_length - 1))) / hop_length; }

} // namespace ghost::audio

#include "io/audio/mix.hpp"

#include <numeric>
#include <utility>

namespace ghost::audio {

void Mix::add(const Mix& other, Stereo gain) {
    constexpr float loudest = 1000; // So that no chain of buses can overflow.
    for (const Term& term : other.terms) {
        if (std::size_t& place = term.source->term; place >= terms.size() || terms[place].source != term.source) {
            place = terms.size();
            terms.push_back({term.source, {}});
        }
        Stereo& sum = terms[term.source->term].gain;
        sum = sum + (term.gain * gain);
        sum = {std::clamp(sum.left, -loudest, loudest), std::clamp(sum.right, -loudest, loudest)};
    }
}

std::int64_t Mix::head() const {
    const auto input = std::ranges::find_if(terms, &Source::is_input, &Term::source);
    return terms.empty() ? 0 : (input == terms.end() ? terms.front() : *input).source->head;
}

std::span<const Stereo> Mix::samples(std::int64_t count) {
    samples_.resize(longest_window);
    const std::span wanted = std::span(samples_).last(count);
    if (count > known_) {
        const std::span older = wanted.first(count - known_);
        std::ranges::fill(older, Stereo{});
        for (const Term& term : terms) {
            if (term.gain != Stereo{}) {
                term.source->add_to(older, known_, term.gain);
            }
        }
        known_ = count;
    }
    return wanted;
}

std::span<const float> Mix::spectrum(std::size_t size, Side side) {
    constexpr std::array<Stereo, 3> weights{{{0.5, 0.5}, {1, 0}, {0, 1}}};
    auto& [version, amplitudes] = spectra_[Fft::rank_of(size)][std::to_underlying(side)];
    if (std::exchange(version, version_) != version_) {
        amplitudes.resize(size / 2);
        fft_.transform(samples(static_cast<std::int64_t>(size)), weights[std::to_underlying(side)], amplitudes);
    }
    return amplitudes;
}

const Hop& Mix::hop(std::int64_t index) {
    constexpr std::int64_t size = 1024;
    const std::int64_t back = head() - (index * hop_length);
    hops_.resize(most_hops);
    auto& [version, bands] = hops_.at(back / hop_length);
    if (std::exchange(version, version_) != version_) {
        std::array<float, hop_edges.back()> amplitudes{};
        fft_.transform(samples(back + size).first(size), {0.5, 0.5}, amplitudes);
        for (std::size_t band = 0; band < bands.size(); ++band) {
            const float* first = amplitudes.data() + hop_edges[band];
            const float* end = amplitudes.data() + hop_edges[band + 1];
            bands[band] = std::sqrt(std::inner_product(first, end, first, 0.0F));
        }
    }
    return bands;
}

} // namespace ghost::audio

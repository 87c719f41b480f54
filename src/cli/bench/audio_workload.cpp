#include "base/files.hpp"
#include "cli/bench/workload.hpp"
#include "cli/tools/temporary_folder.hpp"
#include "io/audio/decoder.hpp"
#include "io/audio/mixer.hpp"

#include <fmt/format.h>

#include <numbers>
#include <numeric>

namespace ghost::cli::bench {
namespace {

namespace fs = std::filesystem;
using namespace audio;

constexpr double amplitude = 0.25;
constexpr int stem_seconds = 2;

/// In the middle of a bin of the spectrum, with a whole number of waves in a stem.
std::uint32_t bin_of(std::uint32_t stem) { return 8 * (1 + (stem % 80)); }
std::string file_of(std::uint32_t stem) { return fmt::format("stem{}.wav", stem); }

/// A stereo sine of 16 bits.
void write_stem(const fs::path& file, std::uint32_t bin, std::uint32_t rate) {
    std::string bytes;
    const auto put = [&](auto... numbers) {
        (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
    };
    const std::uint32_t length = stem_seconds * rate;
    bytes += "RIFF";
    put(36 + (4 * length));
    bytes += "WAVEfmt ";
    put(16U, std::uint16_t{1}, std::uint16_t{2}, rate, 4 * rate, std::uint16_t{4}, std::uint16_t{16});
    bytes += "data";
    put(4 * length);
    for (std::uint32_t at = 0; at < length; ++at) {
        const double turns = bin * (sample_rate / 2048.0) * at / rate;
        const auto sample =
            static_cast<std::int16_t>(std::lround(32768 * amplitude * std::sin(2 * std::numbers::pi * turns)));
        put(sample, sample);
    }
    write_file(file, bytes, Durability::crash);
}

void write_stems(const Setup& setup, const fs::path& folder) {
    for (std::uint32_t stem = 0; stem < setup.count; ++stem) {
        write_stem(folder / file_of(stem), bin_of(stem), sample_rate);
    }
}

std::string audio_show(const Setup& setup) {
    ShowText show(setup.size, "");
    std::string wires;
    for (std::uint32_t stem = 0; stem < setup.count; ++stem) {
        wires += (stem == 0 ? "" : ", ") + show.add(fmt::format("stem{}", stem), "audio.file",
                                                    fmt::format(R"("file": "{}", "loop": true)", file_of(stem)));
    }
    const std::string mix =
        show.add("mix", "audio.output", fmt::format(R"("sounds": [{}], "gain": {})", wires, 1.0 / setup.count));
    for (const char* analyser : {"level", "spectrum", "bands", "onset", "tempo"}) {
        show.add(analyser, fmt::format("audio.{}", analyser), R"("sound": )" + mix);
    }
    return std::move(show).finish();
}

struct Analysed {
    engine::Report report;
    double sum; ///< Of the spectrum at the stems' bins, which is `amplitude`.
};

Analysed analyse(const Setup& setup, const fs::path& folder) {
    engine::Offline offline(show::Document::parse(audio_show(setup), folder / "show.json"), {setup.gpu}, Clock::now());
    offline.run(setup.frames, 1);
    graph::Evaluator& evaluator = offline.engine().evaluator();
    const graph::View spectrum = evaluator.read(evaluator.netlist().find_output("spectrum"));
    double sum = 0;
    for (std::uint32_t bin = 0; bin < spectrum.count; bin += bin_of(0)) {
        sum += spectrum.words[bin];
    }
    return {offline.report(), sum};
}

/// Times the callback for 10 ms of a card that runs slightly fast. The files are decoded between the calls.
void measure_callback(const Setup& setup, const fs::path& folder, Result& result) {
    constexpr int period = sample_rate / 100;
    constexpr int calls = 1000;
    const float gain = 1 / static_cast<float>(setup.count);
    std::vector<Part> parts;
    for (std::uint32_t stem = 0; stem < setup.count; ++stem) {
        const auto stream = std::make_shared<Stream>(probe(folder / file_of(stem)), std::make_shared<Bell>());
        parts.push_back({std::make_shared<Voice>(stream), {gain, gain}, {.loop = true}});
        std::string fault;
        stream->see(parts.back().placement, 0, false, fault);
    }
    Mixer mixer("", 4 * period);
    mixer.start(2);
    mixer.send({.speed = 1}, parts);
    Clock::duration spent{};
    double power = 0;
    for (int call = 0; call < calls; ++call) {
        for (const Part& part : parts) {
            while (part.voice->stream->decode()) {
            }
        }
        std::array<float, 2UZ * period> samples{};
        const Clock::time_point began = Clock::now();
        mixer.process(samples, Clock::time_point(from_seconds(call * 0.009999)));
        spent += Clock::now() - began;
        power += std::inner_product(samples.begin(), samples.end(), samples.begin(), 0.0) / samples.size() / calls;
    }
    std::array<double, 81> amplitudes{};
    for (std::uint32_t stem = 0; stem < setup.count; ++stem) {
        amplitudes.at(bin_of(stem) / bin_of(0)) += amplitude * gain;
    }
    const double expected = std::inner_product(amplitudes.begin(), amplitudes.end(), amplitudes.begin(), 0.0) / 2;
    result.quality.push_back(at_most("played_error", std::abs((power / expected) - 1), 0.01));
    result.targets.emplace_back("callback_ms_per_10_ms", milliseconds(spent) / calls);
}

/// Of a file at 44.1 kHz, which has to be resampled.
void measure_decoding(const fs::path& folder, Result& result) {
    constexpr int laps = 30;
    write_stem(folder / "cd.wav", bin_of(0), 44100);
    Decoder decoder(folder / "cd.wav");
    std::vector<Stereo> samples(8000);
    const Clock::time_point began = Clock::now();
    for (int first = 0; first < laps * stem_seconds * sample_rate; first += 8000) {
        decoder.read(first % (stem_seconds * sample_rate), samples);
    }
    result.targets.emplace_back("decoded_s_per_s", laps * stem_seconds * 1000 / milliseconds(Clock::now() - began));
    result.quality.push_back(
        at_most("decoded_error", std::abs(std::ranges::max(samples, {}, &Stereo::left).left - amplitude), 1e-3));
}

Result measure_audio(const Setup& setup) {
    const tools::TemporaryFolder temporary(fs::temp_directory_path());
    const fs::path& folder = temporary.path();
    write_stems(setup, folder);
    const Analysed all = analyse(setup, folder);
    const Analysed one = analyse({1, setup.frames, setup.size, setup.gpu, false}, folder);
    Result result{all.report,
                  {at_most("error", std::max(std::abs(all.sum - amplitude), std::abs(one.sum - amplitude)), 1e-3)},
                  {{"analysis_ms", one.report.cpu_ms.graph}}};
    measure_callback(setup, folder, result);
    measure_decoding(folder, result);
    if (setup.peers) {
        const Peer& peer = result.peer.emplace(run_peer("audio", setup, "", folder / file_of(0)));
        result.quality.push_back(at_most("peer_error", std::abs(peer.check - one.sum), 1e-4));
        result.targets.push_back(at_most("share_of_peer", one.report.cpu_ms.graph / peer.ms, 0.5));
    }
    return result;
}

} // namespace

std::span<const Workload> audio_workloads() {
    static constexpr std::array<Workload, 1> all{{
        {"audio",
         "sound files mixed, analysed and played",
         64,
         3000,
         {1920, 1080},
         audio_show,
         measure_audio,
         write_stems},
    }};
    return all;
}

} // namespace ghost::cli::bench

#include "audio/listening.hpp"
#include "io/audio/sounds.hpp"
#include "support/allocations.hpp"

#include <fmt/format.h>

#include <numbers>

namespace ghost::test {
namespace {

using std::numbers::sqrt2;
using testing::DoubleNear;
using testing::ElementsAre;
using Analysis = Listening;

constexpr double bin_hertz = 48000.0 / 2048;

/// Sample n is n / 2^20, so that a waveform says where in the file it is from.
Samples counting(int length) {
    Samples samples(length);
    for (float count = 0; float& sample : samples) {
        sample = count++ / (1 << 20);
    }
    return samples;
}

constexpr std::string_view analysers = R"(
    'level': {'type': 'audio.level', 'inputs': {'sound': @song}},
    'meter': {'type': 'audio.meter', 'inputs': {'sound': @song}},
    'wave': {'type': 'audio.waveform', 'inputs': {'sound': @song}},
    'bins': {'type': 'audio.spectrum', 'inputs': {'sound': @song}},
    'bands': {'type': 'audio.bands', 'inputs': {'sound': @song, 'count': 3, 'low': 20, 'high': 20000}},
    'hit': {'type': 'audio.onset', 'inputs': {'sound': @song}},
    'tempo': {'type': 'audio.tempo', 'inputs': {'sound': @song}},
    'rows': {'type': 'audio.texture', 'inputs': {'sound': @song, 'layout': 'shadertoy'}})";

std::string analysed(std::string_view inputs) {
    return fmt::format("'song': {{'type': 'audio.file', 'inputs': {{{}}}}}, {}", inputs, analysers);
}

TEST_F(Analysis, ASineHasItsLevelAndItsBinAtEveryRate) {
    for (const auto& [rate, fps] : {std::pair(44100, 24), {48000, 60}, {96000, 144}, {22050, 30}}) {
        SCOPED_TRACE(rate);
        write_sound(folder / "a.flac", sine(43 * bin_hertz, 0.5, 3, rate), rate, 1, SF_FORMAT_FLAC | SF_FORMAT_PCM_24);
        run(analysed("'file': 'a.flac'"), fps, 2.5);
        EXPECT_NEAR(number("level.rms"), 0.5 / sqrt2, 1e-3);
        EXPECT_NEAR(number("level.peak"), 0.5, 1e-3);
        EXPECT_THAT(numbers("meter.peak"), ElementsAre(DoubleNear(-6.02, 0.02), DoubleNear(-6.02, 0.02)));
        EXPECT_NEAR(numbers("meter.rms")[1], -9.03, 0.02);
        EXPECT_THAT(numbers("bands"),
                    ElementsAre(DoubleNear(0, 1e-3), DoubleNear(0.5 / sqrt2, 1e-3), DoubleNear(0, 1e-3)));
        const std::span bins = numbers("bins");
        ASSERT_EQ(bins.size(), 1024);
        EXPECT_NEAR(bins[43], 0.5, 1e-4);
        for (int bin = 0; bin < 1024; ++bin) {
            ASSERT_TRUE(std::abs(bin - 43) <= 2 || bins[bin] < 2e-5) << bin << ": " << bins[bin];
        }
    }
}

TEST_F(Analysis, WhatIsAboveHalfTheRateDoesNotFoldBack) {
    write_sound(folder / "a.wav", sine(30000, 1, 1, 96000), 96000);
    run(analysed("'file': 'a.wav'"), 60, 0, {}, 0.5);
    EXPECT_LT(number("level.peak"), 1e-4);
}

TEST_F(Analysis, AttackAndReleaseTakeAsLongAtAnyFrameRate) {
    write_sound(folder / "a.wav", Samples(48000, 1));
    for (const int fps : {24, 144}) {
        run(R"('song': {'type': 'audio.file', 'inputs': {'file': 'a.wav'}},
               'level': {'type': 'audio.level', 'inputs': {'sound': @song, 'attack': 0.25, 'release': 0.5}})",
            fps, 1.5, [&](double seconds) {
                if (seconds == 0.25) {
                    EXPECT_NEAR(number("level.peak"), 1 - std::exp(-1), 1e-3);
                }
            });
        EXPECT_NEAR(number("level.peak"), std::exp(-1), 0.035);
    }
}

TEST_F(Analysis, AMeterHoldsASingleSampleThatClips) {
    Samples left(48000);
    left[10'001] = 2;
    write_sound(folder / "a.wav", interleave(left, Samples(48000)), 48000, 2);
    run(analysed("'file': 'a.wav'"), 10, 4, [&](double seconds) {
        if (seconds == 2) {
            EXPECT_THAT(numbers("meter.clip"), ElementsAre(1, 0));
            EXPECT_THAT(numbers("meter.hold"), ElementsAre(DoubleNear(6.02, 0.01), -120));
            EXPECT_NEAR(number("meter.peak"), 6.02 - 20, 0.01);
        }
    });
    EXPECT_THAT(numbers("meter.clip"), ElementsAre(0, 0));
}

TEST_F(Analysis, AFileIsReadAtTheFramesTime) {
    write_sound(folder / "a.wav", counting(30000));
    const auto check = [&](std::string_view inputs, double start, auto&& expected) {
        SCOPED_TRACE(inputs);
        run(
            analysed(inputs) + ", 'beat': {'type': 'time.metronome'}", 50, 2,
            [&](double seconds) {
                std::int64_t position = std::llround(seconds * 48000) - 512;
                for (const double sample : numbers("wave")) {
                    ASSERT_EQ(sample * (1 << 20), expected(position++)) << seconds;
                }
            },
            start);
    };
    check("'file': 'a.wav', 'at': 0.5, 'offset': 0.25", 0,
          [](std::int64_t at) { return at < 24000 || at >= 42000 ? 0 : at - 12000; });
    EXPECT_EQ(number("song.playing"), 0);
    check("'file': 'a.wav', 'loop': true, 'offset': 0.1", 86400, [](std::int64_t at) { return (at + 4800) % 30000; });
    EXPECT_EQ(number("song.position"), ((86402LL * 48000 + 4800) % 30000) / 48000.0);
    EXPECT_EQ(number("song.length"), 0.625);
    check("'file': 'a.wav', 'wait': true", 0, [](std::int64_t) { return 0; });
    run(analysed("'file': 'a.wav', 'wait': true, 'restart': @beat") + ", 'beat': {'type': 'time.metronome'}", 50, 1.7);
    EXPECT_EQ(numbers("wave").back() * (1 << 20), (0.2 * 48000) - 1);
}

TEST_F(Analysis, AResampledLoopHasNoSeam) {
    write_sound(folder / "a.wav", sine(440, 0.5, 0.25, 44100), 44100);
    run(analysed("'file': 'a.wav', 'loop': true"), 60, 0, {}, 10.005);
    for (double at = (10.005 * 48000) - 512; const double sample : numbers("wave")) {
        ASSERT_NEAR(sample, 0.5 * std::sin(2 * std::numbers::pi * 440 * at++ / 48000), 2e-3);
    }
}

TEST_F(Analysis, BusesMixWithGainPanAndMute) {
    write_sound(folder / "a.wav", Samples(4800, 0.5));
    write_sound(folder / "b.wav", interleave(Samples(4800, 0.125), Samples(4800, 0.25)), 48000, 2);
    run(R"('a': {'type': 'audio.file', 'inputs': {'file': 'a.wav'}},
           'b': {'type': 'audio.file', 'inputs': {'file': 'b.wav'}},
           'bus': {'type': 'audio.bus', 'inputs': {'sounds': [@a, @b, @a], 'gain': [0.5, 2], 'pan': [-1, 0],
                                                   'mute': [false, false, true]}},
           'out': {'type': 'audio.output', 'inputs': {'sounds': [@bus, @b], 'gain': 0.5}},
           'wave': {'type': 'audio.waveform', 'inputs': {'sound': @out, 'count': 1}})",
        60, 0.05);
    EXPECT_EQ(number("wave.left"), (0.25 + 0.25 + 0.125) / 2);
    EXPECT_EQ(number("wave.right"), (0.5 + 0.25) / 2);
}

TEST_F(Analysis, AnalysersShareTheirTransformsAndASteadyFrameAllocatesNothing) {
    write_sound(folder / "a.wav", noise(0.1, 3));
    std::uint64_t transforms = 0;
    std::uint64_t allocated = 0;
    run(analysed("'file': 'a.wav'") + ", 'out': {'type': 'audio.output', 'inputs': {'sounds': @song}}", 62.5, 2,
        [&](double seconds) {
            const std::uint64_t before = std::exchange(transforms, offline->engine().sounds().fft().transforms());
            if (seconds > 0) {
                EXPECT_EQ(transforms - before, 1 + 3); // The spectrum, and the hops in 768 samples.
            }
        });
    graph::Evaluator& evaluator = offline->engine().evaluator();
    for (graph::Frame frame = evaluator.frame(); frame.seconds < 2.9; frame.seconds += frame.delta) {
        const std::uint64_t before = allocations();
        evaluator.advance(frame);
        evaluator.evaluate();
        offline->engine().sounds().settle();
        allocated += allocations() - before;
        offline->engine().submit();
        offline->engine().gpu().finish(); // The validation layer allocates when an upload has to wait.
    }
    EXPECT_EQ(allocated, 0);
}

TEST_F(Analysis, EveryNodeSurvivesAnyNumber) {
    write_sound(folder / "a.wav", noise(1000, 0.3, 44100), 44100);
    std::string nodes = R"(
        'time': {'type': 'time.clock'},
        'song': {'type': 'audio.file', 'inputs': {'file': 'a.wav', 'loop': true}},
        'huge': {'type': 'math.multiply', 'inputs': {'a': [1e308, -1e308], 'b': 10}},
        'nan': {'type': 'math.subtract', 'inputs': {'a': @huge, 'b': @huge}},
        'some': {'type': 'math.value', 'inputs': {'x': [0, -1, 1e-310, 0.5, 1, 3, 1e19, -1e19]}},
        'all': {'type': 'math.value', 'inputs': {'x': [@some, @huge, @nan]}},
        'slow': {'type': 'math.divide', 'inputs': {'a': @time.frame, 'b': 12}},
        'x': {'type': 'spread.get', 'inputs': {'x': @all, 'index': @time.frame}},
        'y': {'type': 'spread.get', 'inputs': {'x': @all, 'index': @slow}},
        'odd': {'type': 'audio.file', 'inputs': {'file': 'a.wav', 'at': @x, 'offset': @y, 'loop': @x}},
        'bus': {'type': 'audio.bus', 'inputs': {'sounds': [@song, @odd], 'gain': @x, 'pan': @y}})";
    const std::array<std::pair<std::string, const char*>, 8> cases{{
        {"level", "'attack': @x, 'release': @y"},
        {"meter", "'sound': @bus"},
        {"waveform", "'count': @x"},
        {"spectrum", "'attack': @x, 'release': @y, 'scale': 'decibels'"},
        {"bands", "'low': @x, 'high': @y, 'scale': 'meter'"},
        {"onset", "'low': @x, 'high': @y, 'threshold': @y, 'gap': @x"},
        {"tempo", "'low': @x, 'high': @y"},
        {"texture", "'width': @x, 'smoothing': @y, 'layout': @slow"},
    }};
    for (const auto& [type, inputs] : cases) {
        nodes += fmt::format(", '{0}': {{'type': 'audio.{0}', 'inputs': {{{1}{2}}}}}", type, inputs,
                             type == "meter" ? "" : ", 'sound': @bus");
    }
    run(nodes, 6, 24, [&](double seconds) {
        for (const auto& [type, inputs] : std::span(cases).first(7)) {
            ASSERT_TRUE(std::ranges::all_of(numbers(type), [](double value) { return std::isfinite(value); }))
                << type << " at " << seconds;
        }
    });
}

} // namespace
} // namespace ghost::test

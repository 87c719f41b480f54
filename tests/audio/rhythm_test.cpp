#include "audio/listening.hpp"

#include <fmt/format.h>

#include <numbers>
#include <numeric>

namespace ghost::test {
namespace {

using Rhythm = Listening;
using Times = std::vector<double>;

/// Drums over noise, with when each was hit.
class Pattern {
public:
    Pattern(int rate, double seconds, double hiss) : rate_(rate), samples_(noise(hiss, seconds, rate, 7)) {}

    void click(double time) { add(time, 0.7, 0.001, noise(0.5, 0.01, rate_, 2)); }
    void snare(double time) {
        add(time, 0.4, 0.04, noise(0.5, 0.25, rate_, static_cast<unsigned>(3 + hits.size())));
        mix(time, 0.25, 0.05, sine(190, 1, 0.3, rate_));
    }
    void hat(double time) {
        Samples hiss = noise(0.5, 0.1, rate_, static_cast<unsigned>(3 + hits.size()));
        for (int pass = 0; pass < 2; ++pass) {
            std::adjacent_difference(hiss.begin(), hiss.end(), hiss.begin());
        }
        add(time, 0.06 * std::pow(rate_ / 48000.0, 2.5), 0.015, hiss);
    }
    void kick(double time) {
        Samples sweep(rate_ / 2);
        for (double at = 0; float& sample : sweep) {
            const double t = at++ / rate_;
            sample = static_cast<float>(std::sin(2 * std::numbers::pi * ((50 * t) + (2 * (1 - std::exp(-t / 0.025))))));
        }
        add(time, 0.7, 0.07, sweep);
        kicks.push_back(time);
    }
    void mix(double time, double gain, double decay, const Samples& sound) {
        const auto first = static_cast<std::size_t>(time * rate_);
        for (std::size_t at = 0; at < sound.size() && first + at < samples_.size(); ++at) {
            samples_[first + at] +=
                static_cast<float>(sound[at] * gain * std::exp(static_cast<double>(at) / (-decay * rate_)));
        }
    }

    /// Kick and snare in turn, and a hat between the beats.
    void groove(double tempo, double from, double to) {
        for (int eighth = 0; from + (eighth * 30 / tempo) < to; ++eighth) {
            (this->*std::array{&Pattern::kick, &Pattern::hat, &Pattern::snare, &Pattern::hat}[eighth % 4])(
                from + (eighth * 30 / tempo));
        }
    }

    void write(const std::filesystem::path& file) const { write_sound(file, samples_, rate_); }

    Times hits;
    Times kicks;

private:
    void add(double time, double gain, double decay, const Samples& sound) {
        mix(time, gain, decay, sound);
        hits.push_back(time);
    }

    int rate_;
    Samples samples_;
};

std::string heard(std::string_view name, std::string_view type, std::string_view inputs = "") {
    return fmt::format("'{0}_file': {{'type': 'audio.file', 'inputs': {{'file': '{0}.wav'}}}}, "
                       "'{0}': {{'type': 'audio.{1}', 'inputs': {{{2} 'sound': @{0}_file}}}},",
                       name, type, inputs);
}

constexpr std::string_view last_node = "'time': {'type': 'time.clock'}";

/// Each fires on the first frame that has heard 20 ms of it, at the latest.
void expect_onsets(const Times& fired, const Times& truth, double fps) {
    ASSERT_EQ(fired.size(), truth.size()) << testing::PrintToString(fired);
    for (std::size_t index = 0; index < fired.size(); ++index) {
        EXPECT_GE(fired[index], truth[index]);
        EXPECT_LE(fired[index], truth[index] + 0.02 + (1 / fps));
    }
}

TEST_F(Rhythm, EveryHitFiresOnceAndNoiseNever) {
    for (const auto& [rate, fps] : {std::pair(44100, 24), {48000, 60}, {96000, 144}}) {
        SCOPED_TRACE(rate);
        Pattern clicks(rate, 7, 0.01);
        for (int click = 0; click < 14; ++click) {
            clicks.click(0.3 + (0.11 * click) + (0.025 * click * click));
        }
        clicks.write(folder / "clicks.wav");
        Pattern drums(rate, 7, 0.01);
        drums.groove(128, 0.4, 5.9);
        drums.mix(0, 0.05, 1e9, sine(330, 1, 7, rate));
        drums.mix(0, 0.05, 1e9, sine(333, 1, 7, rate));
        drums.write(folder / "drums.wav");
        Pattern(rate, 7, 0.2).write(folder / "hiss.wav");
        std::map<std::string, Times> fired;
        run(heard("clicks", "onset") + heard("drums", "onset") + heard("hiss", "onset") +
                R"('faint': {'type': 'audio.bus', 'inputs': {'sounds': @drums_file, 'gain': 0.03}},
                   'quiet': {'type': 'audio.onset', 'inputs': {'sound': @faint}},
                   'rumble': {'type': 'audio.onset', 'inputs': {'sound': @hiss_file, 'high': 120}},
                   'kicks': {'type': 'audio.onset', 'inputs': {'sound': @drums_file, 'high': 100, 'threshold': 30}})",
            fps, 6, [&](double seconds) {
                for (const char* node : {"clicks", "drums", "hiss", "quiet", "rumble", "kicks"}) {
                    if (number(node) != 0 && seconds > 0.2) { // The noise has an onset of its own.
                        fired[node].push_back(seconds);
                    }
                }
            });
        const auto expect = [&, rate = fps](const std::string& node, const Times& truth) {
            SCOPED_TRACE(node);
            expect_onsets(fired[node], truth, rate);
        };
        expect("clicks", clicks.hits);
        expect("drums", drums.hits);
        expect("quiet", drums.hits);
        expect("kicks", drums.kicks);
        expect("hiss", {});
        expect("rumble", {});
    }
}

TEST_F(Rhythm, StartingInTheMiddleOfASoundIsNoOnset) {
    Pattern drums(48000, 4, 0.02);
    drums.groove(100, 0.29, 4);
    drums.write(folder / "drums.wav");
    Times fired;
    run(
        heard("drums", "onset") + std::string(last_node), 50, 0.7,
        [&](double seconds) {
            if (number("drums") != 0) {
                fired.push_back(seconds);
            }
        },
        2.2);
    expect_onsets(fired, {2.39, 2.69}, 50);
}

TEST_F(Rhythm, TemposFrom70To180AreFound) {
    constexpr std::array tempos{70.0, 83.0, 97.5, 110.0, 120.0, 128.0, 140.0, 155.0, 174.0, 180.0};
    constexpr std::array rates{44100, 48000, 96000};
    std::string nodes = heard("hiss", "tempo");
    Pattern(48000, 9, 0.1).write(folder / "hiss.wav");
    for (std::size_t index = 0; index < tempos.size(); ++index) {
        Pattern drums(rates[index % 3], 9, 0.02);
        drums.groove(tempos[index], 0.1, 9);
        drums.write(folder / fmt::format("drums{}.wav", index));
        Pattern clicks(rates[(index + 1) % 3], 9, 0.01);
        for (int beat = 0; beat < 27; ++beat) {
            clicks.click(beat * 60 / tempos[index]);
        }
        clicks.write(folder / fmt::format("clicks{}.wav", index));
        nodes += heard(fmt::format("drums{}", index), "tempo") + heard(fmt::format("clicks{}", index), "tempo");
    }
    for (const int fps : {24, 144}) {
        run(nodes + std::string(last_node), fps, 8);
        for (std::size_t index = 0; index < tempos.size(); ++index) {
            for (const std::string& node : {fmt::format("drums{}", index), fmt::format("clicks{}", index)}) {
                EXPECT_NEAR(number(node), tempos[index], 0.5) << node;
                EXPECT_GT(number(node + ".confidence"), 0.4) << node;
            }
        }
        EXPECT_LT(number("hiss.confidence"), 0.15);
    }
}

TEST_F(Rhythm, TheTempoFollowsAChangeAndOutlastsASilence) {
    Pattern drums(48000, 20, 0.01);
    drums.groove(100, 0, 10);
    drums.groove(135, 10, 20);
    drums.write(folder / "drums.wav");
    run(heard("drums", "tempo") + std::string(last_node), 10, 28, [&](double seconds) {
        if (seconds == 10 || seconds >= 18) {
            EXPECT_NEAR(number("drums"), seconds == 10 ? 100 : 135, 1) << seconds;
        }
    });
    EXPECT_LT(number("drums.confidence"), 0.05);
}

} // namespace
} // namespace ghost::test

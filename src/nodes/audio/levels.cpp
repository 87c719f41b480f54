#include "nodes/audio/family.hpp"

#include <numbers>

namespace ghost::nodes::sound {
namespace {

struct Loudness {
    Stereo power; ///< The mean square.
    Stereo peak;
};

/// Over the last 40 ms, which hold a wave of the lowest bass, or else all since `head`, which it moves on.
Loudness measure(audio::Mix& mix, std::int64_t& head) {
    constexpr std::int64_t least = audio::sample_rate / 25;
    const std::int64_t fresh = mix.head() - std::exchange(head, mix.head());
    const std::span samples = mix.samples(fresh > least && fresh <= audio::longest_window ? fresh : least);
    // Several running sums, because one cannot be vectorised.
    std::array<Stereo, 4> powers{};
    std::array<Stereo, 4> peaks{};
    const auto take = [&](std::size_t lane, Stereo sample) {
        const Stereo square = sample * sample;
        powers[lane] = powers[lane] + square;
        peaks[lane] = {std::max(peaks[lane].left, square.left), std::max(peaks[lane].right, square.right)};
    };
    std::size_t at = 0;
    for (; at + powers.size() <= samples.size(); at += powers.size()) {
        for (std::size_t lane = 0; lane < powers.size(); ++lane) {
            take(lane, samples[at + lane]);
        }
    }
    for (; at < samples.size(); ++at) {
        take(0, samples[at]);
    }
    Loudness loudness;
    for (std::size_t lane = 0; lane < powers.size(); ++lane) {
        loudness.power = loudness.power + (powers[lane] * (1 / static_cast<float>(samples.size())));
        loudness.peak = {std::max(loudness.peak.left, std::sqrt(peaks[lane].left)),
                         std::max(loudness.peak.right, std::sqrt(peaks[lane].right))};
    }
    return loudness;
}

struct Level {
    std::int64_t head;
    float rms;
    float peak;
};

std::tuple<double, double> level(Context& context, Wire wire, double attack, double release, Scale scale) {
    const Follower follow(context, attack, release);
    auto& state = context.state<Level>();
    const auto [power, peak] = measure(mix_on(context, wire), state.head);
    return {scaled(follow(state.rms, std::sqrt((power.left + power.right) / 2)), scale),
            scaled(follow(state.peak, std::max(peak.left, peak.right)), scale)};
}

struct Meter {
    struct Side {
        float power;
        float peak;
        float hold;
        float held_for; ///< Seconds.
    };
    std::int64_t head;
    std::array<Side, 2> sides;
};

void meter(Context& context, Wire wire, Out<double> peaks, Out<double> levels, Out<double> holds, Out<bool> clips) {
    constexpr double twenty_db_in_1_7_s = 1.7 / std::numbers::ln10;
    const Follower follow_peak(context, 0, twenty_db_in_1_7_s);
    const Follower follow_power(context, 0.3, 0.3);
    auto& state = context.state<Meter>();
    const Loudness loudness = measure(mix_on(context, wire), state.head);
    for (auto channel = &Stereo::left; Meter::Side& side : state.sides) {
        const float peak = follow_peak(side.peak, loudness.peak.*channel);
        side.held_for += static_cast<float>(context.frame->delta);
        if (peak >= side.hold || side.held_for > 2) {
            side.hold = peak;
            side.held_for = 0;
        }
        peaks.push(decibels(peak));
        levels.push(decibels(std::sqrt(follow_power(side.power, loudness.power.*channel))));
        holds.push(decibels(side.hold));
        clips.push(side.hold > 1);
        channel = &Stereo::right;
    }
}

void waveform(Context& context, Wire wire, Integer count, Out<double> both, Out<double> left, Out<double> right) {
    const std::span samples = mix_on(context, wire).samples(std::clamp<Integer>(count, 0, audio::longest_window));
    both.fill(std::ssize(samples), [&](std::size_t at) { return (samples[at].left + samples[at].right) / 2; });
    left.fill(std::ssize(samples), [&](std::size_t at) { return samples[at].left; });
    right.fill(std::ssize(samples), [&](std::size_t at) { return samples[at].right; });
}

} // namespace

void add_levels(Registry& registry) {
    using pin::number;
    registry.add(node("audio.level", "How loud a sound is.",
                      {sound_pin, attack_pin(0.01), release_pin(0.15), scale_pin},
                      {number("rms").doc("A full-scale sine gives 0.707"), number("peak")},
                      [](Context& context, Wire wire, double attack, double release, Scale scale) {
                          return level(context, wire, attack, release, scale);
                      })
                     .every_frame());
    registry.add(node("audio.meter", "A mixing desk's meter. Each output has the left and the right.", {sound_pin},
                      {number("peak").doc("Decibels from full scale. It falls by 20 in 1.7 s"),
                       number("rms").doc("Decibels, over 0.3 s"), number("hold").doc("The highest peak, kept for 2 s"),
                       pin::boolean("clip").doc("`hold` is above full scale")},
                      [](Context& context, Wire wire, Out<double> peaks, Out<double> levels, Out<double> holds,
                         Out<bool> clips) { meter(context, wire, peaks, levels, holds, clips); })
                     .every_frame());
    registry.add(node("audio.waveform", "A sound's latest samples, oldest first, at 48,000 a second.",
                      {sound_pin, pin::integer("count", 512).limit(0, audio::longest_window)},
                      {number("out").doc("The mean of the sides"), number("left"), number("right")},
                      [](Context& context, Wire wire, Integer count, Out<double> both, Out<double> left,
                         Out<double> right) { waveform(context, wire, count, both, left, right); }));
}

} // namespace ghost::nodes::sound

#include "clock/ltc.hpp"

#include <algorithm>
#include <cmath>

namespace ghost::clock {
namespace {

double seconds_at(const Fix& fix, double time) { return fix.seconds + ((time - fix.time) * fix.speed); }

/// A generated file has a frame starting on its first sample. Without the error of finding edges, a frame of the show
/// that is on a beat or a cue stays there.
Fix made_exact(const Fix& fix) {
    const double rate = frames_per_second(fix.format);
    const double start = std::round((fix.seconds - fix.time) * rate) / rate;
    const bool generated = std::abs(fix.speed - 1) < 5e-4 && std::abs(fix.seconds - fix.time - start) < 2e-4;
    return generated ? Fix{.seconds = start, .time = 0, .format = fix.format, .speed = 1} : fix;
}

} // namespace

LtcPassage::LtcPassage(std::span<const float> samples, double sample_rate, double start, LtcRuns runs)
    : start_(start), end_(start + (static_cast<double>(samples.size()) / sample_rate)) {
    LtcDecoder decoder(sample_rate);
    const std::span<const LtcFrame> found = decoder.decode(samples);
    // Each run has the rate that was known at its end, or else the next that is.
    std::vector<std::size_t> starts;
    std::vector<TimecodeRate> formats;
    for (std::size_t index = 0; index < found.size(); ++index) {
        if (runs.add(found[index]) == 1) {
            starts.push_back(index);
            formats.emplace_back();
        }
        formats.back() = runs.format();
    }
    starts.push_back(found.size());
    for (std::size_t run = formats.size(); run-- > 1;) {
        formats[run - 1] = formats[run - 1] == TimecodeRate::none ? formats[run] : formats[run - 1];
    }
    for (std::size_t run = 0; run < formats.size() && formats[run] != TimecodeRate::none; ++run) {
        keep(found.subspan(starts[run], starts[run + 1] - starts[run]), formats[run]);
    }
}

void LtcPassage::keep(std::span<const LtcFrame> run, TimecodeRate format) {
    constexpr std::size_t reach = 12; // Frames on each side, over which a steady speed is averaged.
    const auto length = [](const LtcFrame& frame) { return frame.end - frame.start; };
    for (std::size_t index = 0; index < run.size(); ++index) {
        const auto alike = [&](std::size_t other) {
            return std::abs((length(run[other]) / length(run[index])) - 1) < 0.01;
        };
        std::size_t first = index;
        std::size_t last = index;
        for (; first > 0 && index - first < reach && alike(first - 1); --first) {
        }
        for (; last + 1 < run.size() && last - index < reach && alike(last + 1); ++last) {
        }
        Fix fix = fix_at_end(run[index], format);
        fix.time += start_;
        fix.speed *= length(run[index]) * static_cast<double>(last - first + 1) / (run[last].end - run[first].start);
        const bool expected = !frames_.empty() && fix.time - frames_.back().end < 1 &&
                              std::abs(seconds_at(frames_.back().fix, fix.time) - fix.seconds) < 0.01;
        if (exists(run[index].label, format) && (run.size() >= 3 || expected)) {
            frames_.push_back({start_ + run[index].start, fix.time, made_exact(fix)});
        }
    }
}

std::optional<Reading> LtcPassage::read(double time, double patience) const {
    constexpr double edge = 0.1;   // Seconds. The frames at a file's very ends lack the edges that would decode them.
    constexpr double slack = 1e-4; // A frame starts at its edge, which is found to within a few samples.
    if (frames_.empty() || time < start_ - slack || time > end_) {
        return std::nullopt;
    }
    const auto next = std::ranges::upper_bound(frames_, time + slack, {}, &Frame::start);
    const auto& [start, end, fix] = next == frames_.begin() ? *next : next[-1];
    const bool covered = next == frames_.begin() ? start - start_ <= edge
                         : next == frames_.end() ? time < end || end_ - end <= edge
                                                 : time < end || next->start - end <= patience;
    if (!covered) {
        return std::nullopt;
    }
    return Reading{.value = seconds_at(fix, time), .rate = fix.speed, .format = fix.format, .settled = true};
}

} // namespace ghost::clock

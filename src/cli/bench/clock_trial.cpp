#include "cli/bench/clock_trial.hpp"

#include "cli/bench/clock_signals.hpp"
#include "clock/beat_followers.hpp"
#include "clock/ltc.hpp"
#include "clock/mtc.hpp"
#include "clock/timeline.hpp"
#include "show/clock_settings.hpp"
#include "show/document.hpp"

#include <algorithm>
#include <random>

namespace ghost::cli::bench {
namespace {

using clock::Source;

constexpr double fps = 60;
constexpr double epoch = 1000; ///< The steady clock at the start.
constexpr TimecodeRate format = TimecodeRate::fps_29_97_drop;

/// A source: its own seconds as a function of ours, and the messages that it has sent.
struct Sender {
    Source source;
    double start; ///< Its seconds when ours are 0.
    double drift;
    double interval; ///< Its seconds between messages.
    std::int64_t sent = std::llround(start / interval) + 1;

    /// The drift itself swings by 5 ppm, as a room warms and cools.
    double seconds_at(double time) const { return start + (time * (1 + drift)) + (1.5e-3 * std::sin(time / 300)); }
    /// At 120 beats a minute.
    double beat_at(double time) const { return 2 * seconds_at(time); }
};

class Room {
public:
    Room(const std::vector<Source>& sources, std::uint64_t seed) : random_(seed) {
        const double timecode_drift = uniform(-2e-4, 2e-4); // LTC and MTC come from one machine.
        for (const Source source : sources) {
            const double frame = 1 / frames_per_second(format);
            const bool coded = clock::is_timecode(source);
            senders_.push_back({source, coded ? 3600 + uniform(0, 0.03) : uniform(0, 0.1),
                                coded || sources.size() > 1 ? timecode_drift : uniform(-2e-4, 2e-4),
                                std::array{0.0, 0.5, 0.01, frame / 4, frame, 0.5 / 24}[std::to_underlying(source)]});
            if (source == Source::midi) { // From the top of the song.
                senders_.back().sent = 0;
                beat_clock_.hear(std::array<std::uint8_t, 1>{0xfa}, epoch, 4);
            }
        }
    }

    /// Delivers what has been sent by then.
    clock::Leads hear(double time, clock::Timeline& timeline) {
        if (time >= next_loss_) {
            back_at_ = next_loss_ + uniform(1, 10);
            next_loss_ += 60;
            lost_ = 1 + (random_() % std::max<std::size_t>(senders_.size() - 1, 1));
        }
        for (std::size_t rank = 0; rank < senders_.size(); ++rank) {
            Sender& sender = senders_[rank];
            const double seconds = sender.seconds_at(time);
            for (double late = 0; (late = seconds - (static_cast<double>(sender.sent) * sender.interval)) > 0.002;
                 ++sender.sent) {
                if (rank >= lost_ || time >= back_at_) {
                    deliver(sender, epoch + time - (late / (1 + sender.drift)) + uniform(-0.002, 0.002), timeline);
                }
            }
        }
        return {ltc_.lead(), mtc_.lead(), link_.lead(), beat_clock_.lead()};
    }

    /// Null for the system's clock.
    const Sender* find(Source source) const {
        const auto found = std::ranges::find(senders_, source, &Sender::source);
        return found == senders_.end() ? nullptr : &*found;
    }
    double back_at() const { return back_at_; }

private:
    double uniform(double low, double high) {
        return low + ((high - low) * static_cast<double>(random_() >> 11) * 0x1p-53);
    }

    void deliver(const Sender& sender, double time, clock::Timeline& timeline) {
        const double seconds = static_cast<double>(sender.sent) * sender.interval;
        if (sender.source == Source::ltc) { // The sound card's count of samples has no jitter; its time has.
            ltc_.hear({label_of(sender.sent - 1, format), seconds - sender.interval, seconds}, time, time);
        } else if (sender.source == Source::mtc) {
            mtc_.hear(quarter_frame(sender.sent, format), time, {});
        } else if (sender.source == Source::link) {
            link_.hear(2 * seconds, 120, 4, time);
        } else if (sender.source == Source::midi) {
            beat_clock_.hear(std::array<std::uint8_t, 1>{0xf8}, time, 4);
        } else {
            timeline.tap(time);
        }
    }

    std::mt19937_64 random_;
    std::vector<Sender> senders_;
    double next_loss_ = 60;
    double back_at_ = 30; ///< So that the first lock, from nothing, has 45 s.
    std::size_t lost_ = 0;
    clock::LtcFollower ltc_{clock::LtcRuns(TimecodeRate::none)};
    clock::MtcFollower mtc_;
    clock::LinkFollower link_;
    clock::BeatClockFollower beat_clock_;
};

/// In seconds.
double phase_error(const graph::Frame& frame, const Sender& sender, double time) {
    const double beats = frame.beat - sender.beat_at(time);
    return clock::is_timecode(sender.source)
               ? std::max(std::abs(frame.seconds - sender.seconds_at(time)), std::abs(beats) / 2)
               : std::abs(std::remainder(beats, sender.source == Source::tap ? 1 : 4)) / 2;
}

} // namespace

ClockTrial::Result ClockTrial::run() const {
    Room room(sources, seed);
    const auto asks = [&](Source source) { return room.find(source) != nullptr; };
    const auto timecode = [&](Source source) {
        return asks(source) ? std::optional(show::TimecodeSettings{}) : std::nullopt;
    };
    const show::ClockSettings settings{.ltc = timecode(Source::ltc),
                                       .mtc = timecode(Source::mtc),
                                       .midi = asks(Source::midi) ? std::optional<std::string>("") : std::nullopt,
                                       .link = asks(Source::link)};
    clock::Timeline timeline((show::Settings()));
    clock::LeadReader reader;
    Result result{std::llround(hours * 3600 * fps)};
    bool found = false;
    for (std::int64_t index = 0; index < result.frames; ++index) {
        const double time = static_cast<double>(index) / fps;
        clock::Readings readings{&settings, epoch + time};
        reader.read(room.hear(time, timeline), epoch + time, readings);
        const graph::Frame before = timeline.frame();
        const graph::Frame& frame = timeline.advance(1, readings);
        const Sender* sender = room.find(frame.source);
        const double error_ms = sender != nullptr ? 1000 * phase_error(frame, *sender, time) : 0;
        // A tapped tempo is followed from the second tap, long before a hand's jitter could be averaged away.
        if (timeline.sync().locked && (frame.source != Source::tap || time > 45)) {
            result.locked_error_ms = std::max(result.locked_error_ms, error_ms);
            result.locked_share += 1 / static_cast<double>(result.frames);
        }
        if (time > room.back_at() + 15) {
            result.settled_error_ms =
                std::max(result.settled_error_ms, 1000 * phase_error(frame, *room.find(sources[0]), time));
        }
        if (found) {
            const double speed = 1 + (sender != nullptr ? sender : room.find(sources[0]))->drift;
            result.worst_advance =
                std::max({result.worst_advance, std::abs(((frame.beat - before.beat) * fps / 2 / speed) - 1),
                          std::abs(((frame.seconds - before.seconds) * fps / speed) - 1)});
            result.handovers += frame.source != before.source ? 1 : 0;
            result.jumps += frame.locates != before.locates || frame.beat < before.beat ? 1 : 0;
        }
        found |= frame.source == sources[0];
    }
    return result;
}

} // namespace ghost::cli::bench

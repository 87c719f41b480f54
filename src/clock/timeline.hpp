#pragma once

#include "clock/taps.hpp"

namespace ghost::show {
struct Settings;
}

namespace ghost::clock {

class TempoMap;

/// How the last frame stood to its sources.
struct Sync {
    Source beat_source = Source::system; ///< Under timecode it differs from the frame's source if the beat is pinned.
    double speed = 1;                    ///< Of the position.
    bool locked = false;                 ///< It follows a source, and has arrived.
    std::uint32_t link_peers = 0;
};

/// The master clock. It turns a count of ticks, each 1/fps long, into frames, and steers them towards the best source
/// that is alive. With no source, positions are computed rather than summed, so they never drift. It is plain bytes,
/// which a new engine can carry on from.
class Timeline {
public:
    Timeline() = default;
    explicit Timeline(const show::Settings& settings, double start = 0);

    /// Takes a new rate and tempo from the last frame on, without a jump.
    void retime(const show::Settings& settings);

    /// The next frame that runs, `ticks` after the last one.
    const graph::Frame& advance(std::int64_t ticks = 1, const Readings& readings = {});
    /// Before the first frame, makes `frame` what it will be.
    void foresee(const Readings& readings);
    /// How far into an LTC file that next frame is, in seconds.
    double reel_after(std::int64_t ticks) const;

    /// The next frame will be at that position.
    void locate(double seconds) { goal_ = seconds; }
    /// The sources go on meanwhile, so the next playing frame goes straight to them.
    void interrupt() { interrupted_ = true; }
    /// At a time of the steady clock, in seconds. Returns the tempo tapped, or 0 while there is none.
    double tap(double time);
    void forget_taps();

    /// The last frame that ran, or frame 0 if none has.
    const graph::Frame& frame() const { return frame_; }
    const Sync& sync() const { return sync_; }
    std::int64_t frames_run() const { return frames_run_; }
    double fps() const { return fps_; }

private:
    /// A time that goes on in ticks.
    struct Count {
        double origin = 0;
        std::int64_t ticks = 0;
    };
    /// One frame's way from the frame before.
    struct Move {
        const Readings& readings;
        const show::ClockSettings& settings;
        const TempoMap& map;
        graph::Frame before;
        std::int64_t ticks;
        double seconds;        ///< That it lasts.
        bool cut;              ///< It need not join the frame before smoothly.
        bool timecode = false; ///< That gives its position.
        bool snapped = false;  ///< The position was set, rather than moved.
        bool located = false;
        bool locked = true;
    };

    double seconds_of(const Count& count, double speed = 1) const;
    /// Whether a source that led the last engine is still to be waited for.
    bool awaits(const Move& move, const Input& input, bool stood) const;

    void move_position(Move& move);
    void follow_timecode(Move& move, Source source, const Reading& reading);
    void move_beat(Move& move);
    void follow_beat(Move& move, Source source, const Reading& reading);
    void follow_map(Move& move);

    graph::Frame frame_;
    Sync sync_;
    Taps taps_;
    std::int64_t frames_run_ = 0;
    double fps_ = 60;
    Count free_;            ///< The position while nothing leads it.
    double free_speed_ = 1; ///< That which timecode had when it was lost.
    Count reel_;
    double tempo_ = 120;           ///< The show's.
    std::uint64_t tempo_hash_ = 0; ///< Of that and the tempo map.
    double beat_origin_ = 0;       ///< How far the beat is ahead of the tempo map.
    double left_tempo_ = 0;        ///< That which a source left behind, to go on at; 0 to keep to the map.
    std::optional<double> goal_;
    bool interrupted_ = false;
    bool reversed_ = false; ///< The position has gone backwards, and the beat has not followed.
};

} // namespace ghost::clock

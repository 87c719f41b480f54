#pragma once

#include "clock/lead.hpp"
#include "clock/ltc_decoder.hpp"

namespace ghost::clock {

/// Tells which frames of LTC follow from the one before, and works out their rate, which LTC does not carry.
///
/// The labels give 24, 25 or 30 as each second rolls over. Until then, and to tell 23.976 from 24 and 29.97 from 30,
/// there is only the length of the frames, which counts if it is that of a standard rate at play speed.
class LtcRuns {
public:
    /// `assumed` holds until the signal says otherwise. A `stated` rate gives way only to the drop-frame flag.
    explicit LtcRuns(TimecodeRate stated, TimecodeRate assumed = TimecodeRate::none)
        : stated_(stated), found_(assumed) {}

    /// Returns how many frames in a row, ending with this one, agree.
    int add(const LtcFrame& frame);
    /// `none` until it is known.
    TimecodeRate format() const;

private:
    bool follows(const LtcFrame& frame);
    void time_frames(double seconds);

    TimecodeRate stated_;
    TimecodeRate found_;
    bool drop_ = false;
    LtcFrame last_{};
    int run_ = 0;
    int counted_ = 0; ///< Labels a second, by the latest rollover.
    int highest_ = 0; ///< Of the labels being timed,
    int timed_frames_ = 0;
    double timed_seconds_ = 0;
    double shortest_ = 0;
    double longest_ = 0;
    TimecodeRate timed_ = TimecodeRate::none; ///< What the last such stretch looked like,
    int streak_ = 0;                          ///< and how many in a row did.
};

/// Where the timecode is at the end of the frame, as it plays, and how fast it goes.
Fix fix_at_end(const LtcFrame& frame, TimecodeRate format);

/// Follows LTC from a live input.
class LtcFollower {
public:
    explicit LtcFollower(const LtcRuns& runs) : runs_(runs) {}

    /// `time` is when the frame ended, and `now` when it was decoded, in seconds of the steady clock.
    void hear(const LtcFrame& frame, double time, double now);
    Lead& lead() { return lead_; }

private:
    LtcRuns runs_;
    Lead lead_;
    double trouble_ = 0; ///< Breaks in about the last second.
    bool broken_ = true;
};

/// The LTC in a stretch of a file. All of it is decoded first, so the timecode at each moment is known exactly, and
/// does not depend on what was played before.
class LtcPassage {
public:
    /// `start` is the time of the first sample in the file.
    LtcPassage(std::span<const float> samples, double sample_rate, double start, LtcRuns runs);

    /// Gaps no longer than `patience` are bridged.
    std::optional<Reading> read(double time, double patience) const;
    /// Of its first frame, or `none`.
    TimecodeRate format() const { return frames_.empty() ? TimecodeRate::none : frames_[0].fix.format; }

private:
    struct Frame {
        double start;
        double end;
        Fix fix;
    };

    void keep(std::span<const LtcFrame> run, TimecodeRate format);

    double start_;
    double end_;
    std::vector<Frame> frames_;
};

} // namespace ghost::clock

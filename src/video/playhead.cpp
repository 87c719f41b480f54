#include "video/playhead.hpp"

#include <algorithm>
#include <utility>

namespace ghost::video {

void Playhead::anchor(double now, double phase, bool from_end) {
    since_ = now;
    base_ = phase;
    from_end_ = from_end;
}

double Playhead::follow(const graph::Frame& frame, const Controls& controls, const Reel* reel, Moment& moment) {
    const bool in_beats = controls.beats > 0;
    const double scale = in_beats && reel != nullptr ? reel->lap() : 1; // Seconds in a unit of the line.
    const double span = reel != nullptr ? reel->span() : 0;
    const double tick = in_beats ? frame.beat_delta : frame.delta;
    const double shown = in_beats ? frame.beat : frame.seconds;
    const double rate = controls.play ? controls.speed / (in_beats ? controls.beats : 1) : 0;
    clock_ += controls.free ? tick : 0;
    const double real = controls.free ? clock_ : shown;
    const auto now = [&] { return cued_ != 0 ? real : std::max(real, controls.at); };
    const auto phase = [&] { return ((base_ + (rate_ * (now() - since_))) * scale) + (from_end_ != 0 ? span : 0); };

    const bool new_file = controls.file != file_;
    const bool located = frame.locates != locates_ && (cued_ == 0 || real < since_);
    const bool reshaped = reel != nullptr && span_ > 0 && !new_file &&
                          (span != span_ || reel->start() != start_ || std::to_underlying(reel->mode()) != mode_);
    const bool restarts = controls.restart || (controls.free && (started_ == 0 || new_file));
    if (restarts || started_ == 0 || (!controls.free && (located || (controls.at != at_ && cued_ == 0)))) {
        cued_ = restarts;
        rate_ = rate;
        anchor(restarts ? real : controls.at, 0, controls.speed < 0);
        moment.jumped = true;
    } else if (reshaped || scrubbed_ != 0 || in_beats != (in_beats_ != 0) || controls.free != (free_ != 0)) {
        // It goes on from the picture that it was showing.
        const double from = reshaped ? std::clamp(place_ - reel->start(), 0.0, span) : phase_;
        cued_ |= controls.free ? 1 : 0;
        rate_ = rate;
        anchor(now(), (from / scale) + (now() == real ? rate * tick : 0));
        moment.jumped = true;
    } else if (rate != rate_) {
        if (reel != nullptr && reel->mode() == Mode::once) { // So that it can turn back as soon as it has ended.
            anchor(now(), std::clamp(phase(), 0.0, span) / scale);
        } else {
            anchor(now(), base_ + (rate_ * (now() - since_)), from_end_ != 0);
        }
        rate_ = rate;
    }
    if (rate != 0 || moment.jumped) {
        backward_ = controls.speed < 0;
    }
    const double units_a_second = in_beats ? frame.tempo / 60 : 1;
    moment.speed = rate * scale * units_a_second;
    moment.delay = (now() - real) / units_a_second;
    moment.backward = backward_ != 0;
    return phase();
}

Moment Playhead::advance(const graph::Frame& frame, const Controls& controls, const Reel* reel) {
    Moment moment{.reversed = controls.speed < 0};
    moment.phase = follow(frame, controls, reel, moment);
    if (controls.scrub) {
        const double phase = *controls.scrub - (reel != nullptr ? reel->start() : 0);
        moment = {.phase = phase, .speed = scrubbed_ != 0 ? (phase - phase_) / frame.delta : 0, .scrubbed = true};
    }
    moment.jumped |= frame.locates != locates_ || controls.file != file_;
    if (reel != nullptr) {
        const double passes = reel->passes(moment.phase, moment.backward);
        const bool over = reel->mode() == Mode::once && (moment.backward ? passes < 0 : passes > 0);
        const bool onward = moment.backward ? passes < passes_ : passes > passes_;
        moment.ended = onward && span_ > 0 && !moment.jumped && (over || reel->mode() != Mode::once);
        moment.speed = over && !moment.scrubbed ? 0 : moment.speed;
        passes_ = passes;
        place_ = reel->place(moment.phase);
        start_ = reel->start();
        mode_ = std::to_underlying(reel->mode());
    }
    span_ = reel != nullptr ? reel->span() : 0;
    phase_ = moment.phase;
    at_ = controls.at;
    file_ = controls.file;
    locates_ = frame.locates;
    started_ = 1;
    in_beats_ = controls.beats > 0;
    free_ = controls.free;
    scrubbed_ = moment.scrubbed;
    return moment;
}

} // namespace ghost::video

#pragma once

#include "io/audio/wire.hpp"
#include "video/media.hpp"
#include "video/writer.hpp"

namespace ghost::video {

/// Records or streams a playing show, and starts again when that fails. In a render it does nothing.
class Recorder : Part {
public:
    using Part::Part;
    ~Recorder() override { stop(); }

    /// With no target it stops. `sound` is recorded if it names one, and otherwise all that the show plays.
    void aim(std::string_view target, bool stream, double megabits, audio::Wire sound);

    bool is_recording() const { return writer_ && writer_->written() > 0; }
    double seconds() const { return writer_ ? seconds_ : 0; }
    std::int64_t dropped() const { return writer_ ? writer_->dropped() : 0; }

private:
    void capture(double delta, bool changed) override;
    void start();
    void stop();

    std::string target_;
    bool stream_ = false;
    double megabits_ = 0;
    audio::Wire sound_;
    std::shared_ptr<Writer> writer_;
    std::vector<audio::Term> terms_;
    double fps_ = 0;
    double seconds_ = 0;
    std::int64_t frame_ = 0; ///< The last that was added.
    Clock::time_point retry_;
    bool changed_ = false; ///< The picture, since then.
};

} // namespace ghost::video

#include "video/recorder.hpp"

#include "gpu/gpu.hpp"
#include "image/compositor.hpp"
#include "io/audio/sounds.hpp"

namespace ghost::video {

void Recorder::aim(std::string_view target, bool stream, double megabits, audio::Wire sound) {
    if (target != target_) {
        stop();
        target_ = target;
        retry_ = {};
        problem.clear();
    }
    stream_ = stream;
    megabits_ = megabits;
    sound_ = sound;
    media.sounds.find(sound); // A clip decodes its sound only once that has been asked for.
}

void Recorder::start() {
    fps_ = media.fps;
    seconds_ = 0;
    frame_ = -1;
    writer_ = std::make_shared<Writer>(
        Encoding{.target = stream_ ? target_ : (std::filesystem::path(media.folder) / target_).native(),
                 .size = media.images.gpu().spec(media.images.picture()).size,
                 .fps = fps_,
                 .megabits = megabits_,
                 .stream = stream_,
                 .live = true,
                 .sound = true});
}

void Recorder::stop() {
    if (writer_) {
        writer_->close();
        media.dispose(std::move(writer_));
    }
}

void Recorder::capture(double delta, bool changed) {
    changed_ |= changed;
    if (target_.empty() || !media.hosted || delta == 0) {
        return;
    }
    if (!writer_) {
        if (Clock::now() < retry_ || !media.images.whole()) {
            return;
        }
        start();
    } else if (std::string error = writer_->error(); !error.empty()) {
        // A file that fails at once, as on a full disk, would only leave one empty file after another.
        const bool again = stream_ || static_cast<double>(writer_->written()) > 2 * fps_;
        retry_ = again ? Clock::now() + std::chrono::seconds(stream_ ? 2 : 0) : Clock::time_point::max();
        problem = std::move(error);
        stop();
        return;
    } else {
        seconds_ += delta;
    }
    if (is_recording()) {
        problem.clear();
    }
    if (const std::int64_t frame = std::llround(seconds_ * fps_); frame > frame_) {
        frame_ = frame;
        if (sound_) {
            terms_ = media.sounds.find(sound_).terms;
        } else {
            media.sounds.list_audible(terms_);
        }
        const auto add = [this] {
            writer_->add(frame_, media.images, std::exchange(changed_, false), terms_, media.exact);
        };
        media.exact ? media.wait(add) : add();
    }
}

} // namespace ghost::video

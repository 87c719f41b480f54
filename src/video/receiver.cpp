#include "video/receiver.hpp"

#include "image/compositor.hpp"

namespace ghost::video {

void Receiver::tune(std::string_view name, bool camera, Size size, double fps) {
    if (name != origin_.name || size != origin_.size || fps != origin_.fps) {
        origin_ = {std::string(name), camera, size, fps};
        media.retire(std::move(feed_));
        problem.clear();
        begun_ = false;
    }
}

void Receiver::choose() {
    if (origin_.name.empty()) {
        screen_.show(nullptr);
        return;
    }
    if (media.exact || !media.runs) {
        return;
    }
    if (!feed_) {
        feed_ = std::make_unique<Feed>(origin_, media.wake);
    }
    feed_->want({.rests = !shown_}, gpu::Inlet::device_of(media.images.gpu()));
    feed_->tell_error(problem);
    try {
        if (std::shared_ptr<Frame> frame = feed_->best(); frame && frame->slot) {
            screen_.show(std::move(frame));
            screen_.veil(!shown_);
            begun_ = true;
        } else if (!shown_) {
            screen_.veil(true); // Its picture may be hours old when it is next shown.
        }
    } catch (const gpu::OutOfMemory& error) {
        problem = error.what();
    }
}

void Receiver::upload() {
    shown_ = screen_.is_shown();
    try {
        screen_.upload();
    } catch (const gpu::OutOfMemory& error) {
        problem = error.what();
    }
}

} // namespace ghost::video

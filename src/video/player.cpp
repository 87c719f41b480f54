#include "video/player.hpp"

#include "image/compositor.hpp"

#include <algorithm>
#include <cmath>

namespace ghost::video {
namespace {

constexpr double blamed_seconds = 10; ///< For which a damaged frame is its node's error.

/// How many frames to have ready. Those that depend on others come unevenly, and backwards only a group at a time.
std::size_t depth_for(const Clip& clip, bool backward) {
    constexpr std::uint64_t backward_pixels = 200'000'000;
    if (clip.facts.independent) {
        return 8;
    }
    return backward ? std::clamp<std::size_t>(backward_pixels / std::max<std::uint64_t>(clip.facts.pixels, 1), 16, 96)
                    : 12;
}

} // namespace

Player::Player(Media& owner, std::uint64_t key)
    : Part(owner, key), screen_(owner.images), soundtrack_(owner.sounds, key) {}

Player::~Player() { media.retire(std::move(feed_)); }

const Clip* Player::load(std::string_view file) {
    if (file != file_) {
        entry_ = file.empty() ? nullptr : media.open(file);
        file_ = file;
    }
    const auto* latest = static_cast<const Clip*>(entry_ ? entry_->content.get() : nullptr);
    if ((latest != nullptr ? latest->facts.version : 0) != (clip_ ? clip_->facts.version : 0)) {
        reel_.reset();
        media.retire(std::move(feed_));
        clip_ = latest != nullptr ? std::static_pointer_cast<const Clip>(entry_->content) : nullptr;
        feed_ = clip_ ? std::make_unique<Feed>(clip_, media.wake) : nullptr;
        damage_.clear();
        refusal_.clear();
        begun_ = false;
    }
    return clip_.get();
}

void Player::seek(const std::optional<Reel>& reel, const Moment& moment, double show_seconds) {
    reel_ = reel;
    moment_ = moment;
    soundtrack_.follow(clip_, reel, moment, show_seconds);
}

void Player::make_wish(const Reel& reel) {
    const bool independent = clip_->facts.independent;
    const std::size_t cued = independent ? 4 : 6; // Enough to show while the decoder gets going.
    const double frame = reel.shortest();
    const bool backward = moment_.scrubbed ? moment_.speed < 0 : moment_.backward;
    const double way = backward ? -1 : 1;
    wish_.frames.clear();
    wish_.rests = !shown_;
    if (shown_) {
        // A live show's steps vary, so when it skips frames it keeps to a fixed choice of them.
        const double step = moment_.delay > 0 ? 0 : std::min(std::abs(moment_.speed) / media.fps, reel.span());
        const double passed = std::floor((step / frame) + 0.01);
        const bool skips = passed >= (independent ? 2 : 4);
        const auto stride = static_cast<std::uint32_t>(skips && !media.exact && !moment_.scrubbed ? passed : 1);
        const bool turns = backward || reel.mode() == Mode::bounce;
        reel.list(moment_.phase, moment_.backward ? -frame : frame, 1, stride, wish_.frames);
        reel.list(moment_.phase, way * (stride > 1 ? stride * frame : (skips ? step : frame)),
                  depth_for(*clip_, turns) - 1, stride, wish_.frames);
        wish_.urgent = wish_.frames.size() - (wish_.frames.size() / (turns && !independent ? 2 : 3));
    } else if (moment_.speed == 0 && !moment_.scrubbed) {
        reel.list(moment_.phase, way * frame, cued, 1, wish_.frames);
    }
    // Where a restart would begin. They are few, and the same on every frame.
    cue_.clear();
    reel.list(moment_.reversed ? reel.span() : 0, moment_.reversed ? -frame : frame, cued, 1, cue_);
    for (const std::uint32_t index : cue_) {
        if (!std::ranges::contains(wish_.frames, index)) {
            wish_.frames.push_back(index);
        }
    }
    wish_.urgent = shown_ && moment_.speed != 0 ? wish_.urgent : wish_.frames.size();
}

std::shared_ptr<Frame> Player::fetch(const Reel& reel) {
    make_wish(reel);
    feed_->want(wish_, gpu::Inlet::device_of(media.images.gpu()));
    std::shared_ptr<Frame> frame = feed_->best();
    const bool due = frame && frame->index == wish_.frames.front();
    if (!due && media.exact) {
        media.wait([&] { frame = feed_->await(); });
    } else if (!due && !shown_) {
        return nullptr;
    }
    begun_ |= frame != nullptr;
    if (frame && !frame->fault.empty()) {
        damage_ = frame->fault;
        blamed_frames_ = std::llround(blamed_seconds * media.fps);
    }
    return frame && frame->slot ? frame : nullptr;
}

void Player::choose() {
    try {
        if (!entry_) {
            screen_.show(nullptr);
        } else if (std::shared_ptr<Frame> frame = reel_ ? fetch(*reel_) : nullptr; frame && reel_) {
            // Were a playing show to cut to it, the audience would see its first frame until the right one came.
            screen_.veil(!shown_ && !media.exact && frame->index != reel_->frame(moment_.phase, moment_.backward));
            screen_.show(std::move(frame));
            refusal_.clear();
        }
    } catch (const gpu::DeviceLost&) {
        throw;
    } catch (const Error& error) {
        refusal_ = error.what();
    }
}

void Player::upload() {
    if (const bool shown = screen_.is_shown(); std::exchange(shown_, shown) != shown && reel_) {
        if (std::shared_ptr<Frame> frame = fetch(*reel_); frame && shown) {
            screen_.replace(std::move(frame));
        }
    }
    const Frame* frame = screen_.frame().get();
    late_ += media.runs && shown_ && begun_ && frame != nullptr && frame->index != wish_.frames.front() ? 1 : 0;
    try {
        screen_.upload();
    } catch (const gpu::OutOfMemory& error) {
        refusal_ = error.what();
    }
    if (media.runs && --blamed_frames_ < 0) {
        damage_.clear();
    }
    report();
}

void Player::report() {
    problem.clear();
    if (feed_) {
        feed_->tell_error(problem);
    }
    if (entry_ && !entry_->error.empty()) {
        problem = entry_->error;
    } else if (clip_ && problem.empty()) {
        problem = !refusal_.empty() ? refusal_ : (clip_->fault.empty() ? damage_ : clip_->fault);
    }
}

} // namespace ghost::video

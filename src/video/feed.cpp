#include "video/feed.hpp"

#include "base/limits.hpp"
#include "base/process.hpp"

#include <algorithm>
#include <ranges>

namespace ghost::video {
namespace {

using namespace std::chrono_literals;

constexpr auto longest_silence = 30s;

/// A decoder that a bad file has upset must not make the GPU read outside a slot.
void check(const Plane& plane, std::uint64_t slot_bytes) {
    if (plane.format > gpu::Format::bc7 || plane.row_length < plane.size.width || plane.offset > slot_bytes ||
        plane.size.height > limits::image_side || plane.row_length > 2 * limits::image_side ||
        gpu::ImageSpec{{plane.row_length, plane.size.height}, plane.format}.bytes() > slot_bytes - plane.offset) {
        fail("a decoder gave a frame that does not fit its memory");
    }
}

/// Frames that depend on others can only be decoded forwards, so each backward run within a group is turned round.
void order_forwards(std::span<std::uint32_t> frames, const Clip& clip) {
    constexpr std::uint32_t widest_step = 16; // More is the jump at the end of a loop.
    const auto is_run = [&](std::uint32_t a, std::uint32_t b) {
        return a > b && a - b <= widest_step && clip.key_of(a) == clip.key_of(b);
    };
    while (!frames.empty()) {
        const auto last = std::ranges::adjacent_find(frames, std::not_fn(is_run));
        const std::size_t length = std::min<std::size_t>(last - frames.begin() + 1, frames.size());
        std::ranges::reverse(frames.first(length));
        frames = frames.subspan(length);
    }
}

} // namespace

Feed::Feed(std::shared_ptr<const Clip> clip, std::function<void()> wake)
    : clip_(std::move(clip)), wake_(std::move(wake)), thread_([this] { run(); }) {}

Feed::Feed(Origin origin, std::function<void()> wake)
    : origin_(std::move(origin)), wake_(std::move(wake)), thread_([this] { run(); }) {}

void Feed::want(const Wish& wish, const std::shared_ptr<gpu::Device>& device) {
    std::unique_lock lock(mutex_);
    if (wish == wish_ && device == device_) {
        return;
    }
    const bool turned = wish.rests != wish_.rests || device != device_;
    wish_ = wish;
    if (device != device_) {
        device_ = device;
        error_.clear();
        changed_.notify_all();
    }
    if (turned || lacks_urgent() || frames_.size() > 2 * wish.frames.size()) {
        lock.unlock();
        bell_.wake();
    }
}

std::shared_ptr<Frame> Feed::find(std::uint32_t index) const {
    const auto found = std::ranges::find_if(frames_, [&](const std::shared_ptr<Frame>& frame) {
        return frame->index == index && (!frame->slot || frame->slot->inlet.device() == device_.get());
    });
    return found == frames_.end() ? nullptr : *found;
}

bool Feed::lacks_urgent() const {
    return std::ranges::any_of(wish_.frames | std::views::take(wish_.urgent), [this](std::uint32_t index) {
        return !std::ranges::contains(ordered_, index) && !find(index);
    });
}

std::shared_ptr<Frame> Feed::best() {
    const std::scoped_lock lock(mutex_);
    const std::shared_ptr<Frame> late = std::exchange(late_, nullptr);
    const std::shared_ptr<Frame> due = wish_.frames.empty() ? nullptr : find(wish_.frames.front());
    missed_ = clip_ && !due;
    return due ? due : late;
}

std::shared_ptr<Frame> Feed::await() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return find(wish_.frames.front()) || !error_.empty(); });
    late_ = nullptr;
    return find(wish_.frames.front());
}

void Feed::tell_error(std::string& error) {
    const std::scoped_lock lock(mutex_);
    error = error_;
}

void Feed::close() {
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
    }
    changed_.notify_all();
    bell_.wake();
}

bool Feed::unused() {
    const std::scoped_lock lock(mutex_);
    late_ = nullptr;
    return std::ranges::all_of(frames_, [](const auto& frame) { return frame.use_count() == 1; });
}

void Feed::run() {
    for (bool closing = false; !closing;) {
        std::string error;
        try {
            serve();
        } catch (const gpu::DeviceLost&) { // The frame thread is about to hear of it, and to make another.
            std::this_thread::sleep_for(20ms);
        } catch (const std::exception& failure) {
            error = failure.what();
        }
        slots_.clear();
        std::unique_lock lock(mutex_);
        ordered_.clear();
        // A clip gets two more tries in silence, since its decoder and the process that forks may only have been
        // killed.
        if (!error.empty() && (++failures_ > 2 || !clip_) && !closing_) {
            error_ = error;
            changed_.notify_all();
            wake_();
            changed_.wait_for(lock, 1s, [this] { return closing_ || error_.empty(); });
        }
        closing = closing_;
    }
}

void Feed::serve() {
    const std::string subject = clip_ ? clip_->path : host_of(origin_.name);
    Helper helper(clip_ ? Job::clip : Job::live, subject, clip_ ? pack(*clip_) : pack(origin_));
    ++helpers_;
    std::shared_ptr<gpu::Device> device;
    std::optional<bool> rests;
    std::vector<std::shared_ptr<Frame>> dropped;
    Order order;
    for (Clock::time_point heard = Clock::now();;) {
        bell_.run();
        std::unique_lock lock(mutex_);
        if (closing_ || (device && device != device_)) {
            return;
        }
        device = device_;
        heard = ordered_.empty() ? Clock::now() : heard;
        release(order, dropped);
        const bool news = plan(order) || !order.done.empty() || rests != order.rests;
        const bool spare = clip_ && wish_.rests && frames_.size() > wish_.frames.size(); // The GPU still has some.
        lock.unlock();
        dropped.clear();
        if (device && news) {
            helper.channel().send(pack(order));
            rests = order.rests;
        }
        std::array<pollfd, 2> watched{
            {{bell_.descriptor(), POLLIN}, {helper.channel().descriptor(), helper.channel().events()}}};
        poll_until(std::span(watched).first(device ? 2 : 1),
                   order.frames.empty() && !spare ? Clock::time_point::max() : Clock::now() + 500ms);
        if (const auto reply = watched[1].revents != 0 ? helper.receive() : std::nullopt) {
            take_in(helper, unpack<Delivery>(*reply), device);
            heard = Clock::now();
        } else if (!order.frames.empty() && Clock::now() > heard + longest_silence) {
            fail("{}: its decoder has stopped answering", subject);
        }
    }
}

void Feed::release(Order& order, std::vector<std::shared_ptr<Frame>>& dropped) {
    order.done.clear();
    for (std::shared_ptr<Frame>& frame : frames_) {
        if (frame.use_count() == 1 &&
            (!std::ranges::contains(wish_.frames, frame->index) || find(frame->index) != frame)) {
            if (frame->helper == helpers_) {
                order.done.push_back(frame->index);
            }
            dropped.push_back(frame);
        }
    }
    std::erase_if(frames_, [&](const auto& frame) { return std::ranges::contains(dropped, frame); });
}

bool Feed::plan(Order& order) {
    const bool lacks = lacks_urgent();
    if (lacks && !find(wish_.frames.front()) && !std::ranges::contains(ordered_, wish_.frames.front())) {
        ordered_.clear(); // It has jumped. Otherwise what is under way keeps its turn, or the decoder would seek.
    }
    std::erase_if(ordered_, [this](std::uint32_t index) { return !std::ranges::contains(wish_.frames, index); });
    if (lacks) {
        const std::size_t old = ordered_.size();
        for (const std::uint32_t index : wish_.frames) {
            if (!find(index) && !std::ranges::contains(ordered_, index)) {
                ordered_.push_back(index);
            }
        }
        if (!clip_->facts.independent) {
            order_forwards(std::span(ordered_).subspan(old), *clip_);
        }
    }
    order.frames = ordered_;
    order.rests = wish_.rests;
    return lacks;
}

void Feed::take_in(Helper& helper, const Delivery& delivery, const std::shared_ptr<gpu::Device>& device) {
    if (delivery.gone) {
        slots_.erase(delivery.slot.offset);
        return;
    }
    const auto frame = std::make_shared<Frame>(delivery.frame, delivery.layout, nullptr, delivery.fault, helpers_);
    if (delivery.slot.bytes != 0) {
        std::shared_ptr<Slot>& slot = slots_[delivery.slot.offset];
        frame->slot = slot = slot ? slot : std::make_shared<Slot>(helper.memory(), delivery.slot, device);
        for (const Plane& plane : frame->layout.planes) {
            check(plane, slot->mapping.bytes().size());
        }
        slot->inlet.filled();
    }
    std::unique_lock lock(mutex_);
    frames_.push_back(frame);
    std::erase(ordered_, frame->index);
    bool news = false;
    if (!std::ranges::contains(wish_.frames | std::views::drop(1), frame->index)) {
        late_ = frame;
        failures_ = 0;
        news = std::exchange(missed_, false);
    }
    news |= !std::exchange(error_, {}).empty();
    lock.unlock();
    changed_.notify_all();
    if (news) {
        wake_();
    }
}

} // namespace ghost::video

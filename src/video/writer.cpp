#include "video/writer.hpp"

#include "base/log.hpp"
#include "gpu/gpu.hpp"
#include "image/compositor.hpp"
#include "video/helper/helper.hpp"
#include "video/helper/mapping.hpp"

#include <cstring>

namespace ghost::video {
namespace {

constexpr std::size_t most_queued = 6;

} // namespace

Writer::Writer(Encoding encoding) : encoding_(std::move(encoding)), thread_([this] { run(); }) {}

void Writer::add(std::int64_t frame, image::Compositor& images, bool changed, std::span<const audio::Term> terms,
                 bool exact) {
    const auto samples_at = [this](std::int64_t at) {
        return audio::samples_in(static_cast<double>(at) / encoding_.fps);
    };
    const std::int64_t end = samples_at(frame + 1);
    const std::int64_t count = encoding_.sound ? end - std::exchange(samples_, end) : 0;
    const std::span<const audio::Stereo> samples = tap_.take(terms, count, end - samples_at(frame), exact);
    if (changed) {
        stale_ = true;
    }
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !exact || queue_.size() < most_queued || !error_.empty(); });
    if (!error_.empty()) {
        return;
    }
    sound_.append_range(samples);
    const bool full = queue_.size() >= most_queued;
    lock.unlock();
    Item item{frame};
    try {
        if (!full && images.whole() && stale_) {
            item.pixels = images.gpu().read_back(images.picture());
            item.size = images.gpu().spec(images.picture()).size;
            stale_ = false;
        }
    } catch (const gpu::OutOfMemory&) {
        if (!encoding_.live) {
            throw;
        }
    }
    dropped_ += full || stale_ ? 1 : 0;
    if (!full) {
        lock.lock();
        queue_.push_back(std::move(item));
        lock.unlock();
        changed_.notify_all();
    }
}

void Writer::close() {
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
    }
    changed_.notify_all();
}

void Writer::finish() {
    close();
    if (thread_.joinable()) {
        thread_.join();
    }
    if (!error_.empty()) {
        throw Error(error_);
    }
}

std::string Writer::error() {
    const std::scoped_lock lock(mutex_);
    return error_;
}

std::optional<Writer::Item> Writer::next(std::vector<audio::Stereo>& samples) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closing_ || !queue_.empty(); });
    // Only the sound up to this frame, so that a rendered file does not depend on how far ahead the show was.
    const std::int64_t end =
        queue_.empty() ? INT64_MAX : audio::samples_in(static_cast<double>(queue_.front().frame + 1) / encoding_.fps);
    const auto last = sound_.begin() + std::min(end - sent_, std::ssize(sound_));
    samples.assign(sound_.begin(), last);
    sound_.erase(sound_.begin(), last);
    sent_ += std::ssize(samples);
    if (queue_.empty()) {
        return std::nullopt;
    }
    Item item = std::move(queue_.front());
    queue_.erase(queue_.begin());
    changed_.notify_all();
    return item;
}

bool Writer::is_idle(std::chrono::milliseconds time) {
    std::unique_lock lock(mutex_);
    return !changed_.wait_for(lock, time, [this] { return closing_ || !queue_.empty(); });
}

void Writer::run() try {
    const auto patience = std::chrono::seconds(encoding_.live ? 20 : 600);
    Helper helper(Job::encode, encoding_.stream ? host_of(encoding_.target) : encoding_.target, pack(encoding_));
    const std::string name(helper.await(patience));
    if (encoding_.live) {
        log::info("{} to {}", encoding_.stream ? "streaming" : "recording", name);
    }
    std::unique_ptr<Mapping> memory;
    Take take;
    std::int64_t filled = 0; // Frames that a held show did not give.
    while (std::optional<Item> item = next(take.samples)) {
        take.frame = item->frame + filled;
        take.size = {};
        try {
            if (const auto pixels = item->pixels ? item->pixels.wait() : std::span<const std::byte>();
                !pixels.empty()) {
                if (!memory || memory->bytes().size() < pixels.size()) {
                    memory = std::make_unique<Mapping>(helper.memory(), Extent{0, pixels.size()});
                }
                std::memcpy(memory->bytes().data(), pixels.data(), pixels.size());
                take.size = item->size;
            }
        } catch (const Error&) { // A lost device costs a recording a few pictures.
            if (!encoding_.live) {
                throw;
            }
            stale_ = true;
        }
        item.reset();
        helper.channel().send(pack(take));
        helper.await(patience);
        ++written_;
        // Servers and players drop a stream that falls silent.
        const std::int64_t gap = std::llround(std::ceil(encoding_.fps / 2));
        const double seconds = static_cast<double>(gap) / encoding_.fps;
        while (encoding_.stream && is_idle(std::chrono::milliseconds(std::llround(seconds * 1000)))) {
            filled += gap;
            helper.channel().send(
                pack(Take{take.frame += gap, {}, std::vector<audio::Stereo>(audio::samples_in(seconds))}));
            helper.await(patience);
        }
    }
    take.frame = -1;
    helper.channel().send(pack(take));
    helper.await(patience);
    if (encoding_.live) {
        log::info("{} is finished: {} pictures, and {} left out", name, written_.load(), dropped_.load());
    }
} catch (const std::exception& error) {
    if (encoding_.live && !encoding_.stream) { // Its node may have let go of it.
        log::error("{}", error.what());
    }
    const std::scoped_lock lock(mutex_);
    error_ = error.what();
    changed_.notify_all();
}

} // namespace ghost::video

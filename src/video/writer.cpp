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

void Writer::run() try {
    const auto patience = std::chrono::seconds(encoding_.live ? 20 : 600);
    Helper helper(Job::encode, encoding_.stream ? host_of(encoding_.target) : encoding_.target, pack(encoding_));
    if (const std::string_view name = helper.await(patience); encoding_.live) {
        log::info("{} to {}", encoding_.stream ? "streaming" : "recording", name);
    }
    std::unique_ptr<Mapping> memory;
    Take take;
    while (std::optional<Item> item = next(take.samples)) {
        take.frame = item->frame;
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
    }
    take.frame = -1;
    helper.channel().send(pack(take));
    helper.await(patience);
} catch (const std::exception& error) {
    const std::scoped_lock lock(mutex_);
    error_ = error.what();
    changed_.notify_all();
}

} // namespace ghost::video

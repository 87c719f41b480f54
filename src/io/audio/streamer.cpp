#include "io/audio/streamer.hpp"

namespace ghost::audio {

Streamer::~Streamer() {
    std::ranges::for_each(threads_, &std::jthread::request_stop);
    ring(*bell_);
}

std::shared_ptr<Stream> Streamer::open(const Recording& recording) {
    constexpr std::size_t most_threads = 3; // So that a long seek or a slow disk in one file starves no other.
    const auto stream = std::make_shared<Stream>(recording, bell_);
    std::shared_ptr<Stream> user(stream.get(), [kept = stream, bell = bell_](Stream*) mutable {
        kept.reset();
        ring(*bell);
    });
    const std::scoped_lock lock(mutex_);
    open_.push_back({stream, user});
    if (threads_.size() < std::min(open_.size(), most_threads)) {
        threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
    }
    return user;
}

void Streamer::work(const std::stop_token& stop) {
    std::vector<Open> streams;
    for (std::uint32_t rung = *bell_; !stop.stop_requested(); rung = *bell_) {
        {
            const std::scoped_lock lock(mutex_);
            streams = open_;
            std::erase_if(open_, [](const Open& open) { return open.user.expired(); });
        }
        bool worked = false;
        for (const Open& open : streams) {
            worked |= !open.user.expired() && open.stream->decode();
        }
        streams.clear();
        if (!worked) {
            bell_->wait(rung);
        }
    }
}

} // namespace ghost::audio

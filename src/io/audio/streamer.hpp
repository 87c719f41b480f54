#pragma once

#include "io/audio/stream.hpp"

#include <mutex>
#include <thread>

namespace ghost::audio {

/// The threads that decode streams. They start with the first streams, and sleep while no stream moves.
class Streamer {
public:
    Streamer() = default;
    ~Streamer();

    /// Neither this nor letting go of the result touches the file.
    std::shared_ptr<Stream> open(const Recording& recording);

private:
    struct Open {
        std::shared_ptr<Stream> stream;
        std::weak_ptr<Stream> user;
    };

    void work(const std::stop_token& stop);

    std::shared_ptr<Bell> bell_ = std::make_shared<Bell>();
    std::mutex mutex_; ///< Guards `open_`.
    std::vector<Open> open_;
    std::vector<std::jthread> threads_;
};

} // namespace ghost::audio

#pragma once

#include "gpu/readback.hpp"
#include "video/helper/protocol.hpp"
#include "video/tap.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace ghost::image {
class Compositor;
} // namespace ghost::image

namespace ghost::video {

/// Hands a compositor's pictures and a mix to an encoding process, from a thread of its own. For the frame thread.
class Writer {
public:
    explicit Writer(Encoding encoding);
    /// Waits for the file to be finished.
    ~Writer() { close(); }

    /// Between drawing a frame and submitting it. `frame` counts from 0, and may skip. If the encoder is behind, it
    /// waits if `exact`, and otherwise drops the picture and keeps the sound.
    void add(std::int64_t frame, image::Compositor& images, bool changed, std::span<const audio::Term> terms,
             bool exact);
    /// Lets the file be finished.
    void close();
    /// The same, and waits. Throws Error if the writing has failed.
    void finish();

    /// Why it has stopped, if it has.
    std::string error();
    /// How many pictures have reached the encoder, and how many have not.
    std::int64_t written() const { return written_; }
    std::int64_t dropped() const { return dropped_; }

private:
    struct Item {
        std::int64_t frame = 0;
        Size size;
        gpu::Readback pixels; ///< None if the picture has not changed.
    };

    void run();
    /// Whether nothing comes for so long.
    bool is_idle(std::chrono::milliseconds time);
    /// Waits for work. Nothing when all is done.
    std::optional<Item> next(std::vector<audio::Stereo>& samples);

    const Encoding encoding_;
    Tap tap_;
    std::int64_t samples_ = 0; ///< Taken so far.
    std::atomic<std::int64_t> dropped_ = 0;
    std::atomic<std::int64_t> written_ = 0;
    std::atomic<bool> stale_ = true; ///< The encoder will not have the compositor's picture.

    std::mutex mutex_; ///< Guards this group.
    std::condition_variable changed_;
    std::vector<Item> queue_;
    std::vector<audio::Stereo> sound_;
    std::int64_t sent_ = 0; ///< The samples before those.
    std::string error_;
    bool closing_ = false;
    std::jthread thread_;
};

} // namespace ghost::video

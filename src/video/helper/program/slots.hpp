#pragma once

#include "video/helper/mapping.hpp"
#include "video/helper/program/ffmpeg.hpp"
#include "video/helper/program/jobs.hpp"

#include <list>

namespace ghost::video {

/// A frame in shared memory, which stays as it is while this lives.
struct Decoded {
    std::shared_ptr<Mapping> slot;
    Layout layout;
    std::shared_ptr<AVFrame> picture; ///< If its decoder wrote the slot, and may write on a frame that it alone holds.
    bool damaged = false;
};

/// Hands out a job's shared memory, for any thread.
class Slots {
public:
    explicit Slots(Client& client) : client_(client) {}

    std::shared_ptr<Mapping> take(std::uint64_t bytes);
    /// Frees those that are not in use.
    void trim();

    /// Gives a frame that has a size and a format its planes, with room for `width` by `height` pixels.
    void furnish(AVFrame& frame, int width, int height);
    /// Null unless the frame was furnished.
    std::shared_ptr<Mapping> slot_of(const AVFrame& frame);

private:
    void drop(auto&& unwanted);

    Client& client_;
    std::mutex mutex_;
    std::list<std::shared_ptr<Mapping>> slots_; ///< One that only this holds is free.
    std::uint64_t end_ = 0;
};

} // namespace ghost::video

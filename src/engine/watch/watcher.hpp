#pragma once

#include "engine/command.hpp"

#include <deque>
#include <memory>

namespace ghost::engine {

class Governor;
class Profiler;
class Thumbnails;

/// Serves those who look at a playing show: thumbnails, the values on many pins, and times. It rides on the frames that
/// are drawn anyway, never waits for the GPU, and leaves encoding to other threads. For the frame thread.
class Watcher {
public:
    Watcher(Host& host, Governor& governor);
    ~Watcher();

    // The commands.

    std::optional<Reply> thumbnails(const Call& call);
    std::optional<Reply> pins(const Call& call);
    std::optional<Reply> times(const Call& call);
    void cancel(RequestId id);

    /// Whether a held show has to be drawn for someone.
    bool waiting() const { return !pictures_.empty() || !pins_.empty(); }
    void before_draw();
    /// In every turn, after any draw and before the submit.
    void serve(bool drew, bool playing);

private:
    Host& host_;
    std::unique_ptr<Thumbnails> thumbnails_;
    std::unique_ptr<Profiler> profiler_;
    std::deque<Call> pictures_; ///< One is served with each draw.
    std::vector<Call> pins_;
};

} // namespace ghost::engine

#pragma once

#include "base/time.hpp"
#include "control/event.hpp"

#include <atomic>
#include <mutex>

namespace ghost::control {

/// The events that have come since the last frame, from any thread. When there are too many, each control keeps its
/// last two, so the latest value wins and a press survives its release.
class Inbox {
public:
    static constexpr std::size_t whole_events = 1024; ///< Up to so many, nothing is left out.
    static constexpr std::size_t most_bytes = std::size_t{32} << 20;

    /// They all go to one frame.
    void add(const Events& events);
    /// Empties it into `events`. They are left empty if another thread keeps it past the deadline.
    void take(Events& events, Clock::time_point deadline);

    /// How many events have been left out so far.
    std::uint64_t thinned() const { return thinned_; }

private:
    static constexpr std::size_t whole_bytes = std::size_t{1} << 20;

    void thin();

    std::timed_mutex mutex_;
    Events events_;
    std::size_t count_ = 0;
    std::size_t count_kept_ = 0; ///< After the last thinning, here and in the next.
    std::size_t bytes_kept_ = 0;
    std::atomic<std::uint64_t> thinned_;
};

} // namespace ghost::control

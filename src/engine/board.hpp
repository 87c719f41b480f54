#pragma once

#include "base/descriptor.hpp"
#include "base/time.hpp"
#include "engine/timeline.hpp"

namespace ghost::engine {

/// Where the show stands.
struct Standing {
    Timeline timeline;
    std::int64_t frames_drawn = 0;
    Clock::time_point due; ///< When the next frame is, unless paused.
    bool paused = false;
};

/// Memory that the keeper shares with its engine. The keeper reads the standing without asking, and a new engine
/// starts from what the last one posted. One process writes at a time, and may die at any point of a write.
class Board {
public:
    Board();
    /// The board whose descriptor was passed to this process.
    explicit Board(Descriptor descriptor);
    ~Board();
    Board(const Board&) = delete;
    Board& operator=(const Board&) = delete;

    int descriptor() const { return descriptor_.get(); }

    void post(const Standing& standing);
    Standing read() const;

private:
    struct Shared;

    Descriptor descriptor_;
    Shared* shared_;
};

} // namespace ghost::engine

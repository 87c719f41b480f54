#pragma once

#include "engine/board.hpp"
#include "graph/evaluator.hpp"

namespace ghost::engine {

/// Keeps the graph's state on the board, at a cost that follows what changed. Changes are appended to a log, and now
/// and then the whole state starts the other log. Neither counts until the standing that points to it is posted.
class StateLog {
public:
    explicit StateLog(Board& board) : board_(board) {}

    /// `whole` drops what earlier programs left.
    void write(graph::Evaluator& evaluator, Standing& standing, bool whole);
    void restore(graph::Evaluator& evaluator, const Standing& standing);

private:
    SharedMemory& memory(const Standing& standing);

    Board& board_;
    std::uint64_t whole_bytes_ = 0; ///< What the log began with.
};

} // namespace ghost::engine

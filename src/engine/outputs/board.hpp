#pragma once

#include "engine/board.hpp"
#include "output/master.hpp"

namespace ghost::engine {

/// The board's `outputs` part.
struct OutputBoard {
    /// The first call in a process is for the thread that owns the board. What it returns never moves.
    static OutputBoard& of(Board& board) { return board.memory(Board::Part::outputs).as<OutputBoard>(); }

    output::MasterBoard master;
    std::array<std::atomic<std::uint64_t>, 65> pictures; ///< How many each window has been given, by output's number.
};

} // namespace ghost::engine

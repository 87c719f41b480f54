#pragma once

#include "engine/board.hpp"
#include "guard/hitch.hpp"
#include "guard/preset_gate.hpp"

namespace ghost::engine {

/// All that PerfGuard has decided.
struct Decisions {
    guard::Policy::State gpu;
    guard::Policy::State cpu;
    guard::PresetGate presets;
};

struct CutNode {
    guard::Name name;
    std::uint64_t key = 0;
    float scale = 1;
    std::uint32_t period = 1;
    bool on_cpu = false;
};

/// The same in short, and with names.
struct GuardStatus {
    guard::Level level = guard::Level::full;
    guard::Steps steps;
    guard::Few<CutNode, 16> nodes; ///< The first of
    std::uint64_t node_count = 0;  ///< this many.
    guard::PresetGate presets;
    double budget_ms = 0;
};

/// The board's part for PerfGuard. The frame thread writes it, except that the keeper pins hitches.
struct GuardBoard {
    Posted<Decisions> decisions;
    Posted<GuardStatus> status;
    guard::HitchRing hitches;

    static GuardBoard& of(Board& board) { return board.memory(Board::Part::guard).as<GuardBoard>(); }
};

} // namespace ghost::engine

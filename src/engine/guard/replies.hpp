#pragma once

#include "engine/command.hpp"

namespace ghost::guard {
struct PresetGate;
} // namespace ghost::guard

/// What the keeper tells about PerfGuard and hitches. It reads the board, and asks the engine nothing.
namespace ghost::engine {

class Board;
struct CutNode;

Json guard_status(Board& board);
std::vector<Command> hitch_commands();

// These are in both the status and events.
Json to_json(const CutNode& node);
Json refusal_of(const guard::PresetGate& presets);

} // namespace ghost::engine

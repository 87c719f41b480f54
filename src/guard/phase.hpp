#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace ghost::guard {

/// What the frame thread does in a frame, in order. Its waits for the GPU are taken out of the others.
enum class Phase : std::uint8_t { commands, graph, record, checkpoint, submit, wait };
constexpr auto phase_names =
    std::to_array<std::string_view>({"commands", "graph", "record", "checkpoint", "submit", "wait"});

} // namespace ghost::guard

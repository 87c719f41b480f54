#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace ghost::graph {
class Registry;
struct Netlist;
} // namespace ghost::graph

namespace ghost::nodes {

/// Decks, cue lists, timelines, snapshots, state machines and schedules.
void add_perform(graph::Registry& registry);

namespace perform {

/// Makes a linked show ready to run, off the frame thread. It splits each deck into its parts and puts what only its
/// clips need behind gates (staging.cpp). Values keep their numbers, so edits to literals still apply.
void prepare(graph::Netlist& netlist);

/// Calls `report(entry, message)` for each node whose rows or times are wrong, which otherwise shows only once it runs.
void proofread(const graph::Netlist& netlist, const std::function<void(std::uint32_t, std::string)>& report);

/// The key of the node to wake before a held frame is drawn again, so that edits reach the clips that are showing.
constexpr std::uint64_t redraw_key = 0x6465'636b'2e72'6564;

} // namespace perform
} // namespace ghost::nodes

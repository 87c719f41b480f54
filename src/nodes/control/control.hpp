#pragma once

namespace ghost::graph {
class Registry;
} // namespace ghost::graph

namespace ghost::nodes {

/// MIDI, OSC, the keyboard and the mouse.
void add_control(graph::Registry& registry);

} // namespace ghost::nodes

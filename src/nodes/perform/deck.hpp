#pragma once

#include "graph/node_type.hpp"

#include <memory>

namespace ghost::graph {
struct Netlist;
} // namespace ghost::graph

/// A deck is one node in the show, and runs as several, so that it can decide what shows before its clips are
/// evaluated:
///
///     relay -> launcher -> routers -> gates -> valves -> clips -> picker -> custom transitions -> mixer
///
/// The inputs of the parts are named after the deck's pins that they take. The others are described here.
namespace ghost::nodes::perform {

constexpr std::string_view deck_name = "deck.play";

enum class Transition : std::uint8_t { cut, fade, dip, add, wipe, slide, push, zoom, iris, dissolve, luma, custom };

/// Whether a node that is wired to a deck's `transitions` can be one.
enum class Usable : std::uint8_t { yes, not_yet, no };

/// Has all of the deck's outputs but the image. It also takes a number for what is wired to each clip, a Usable for
/// each custom transition, and the clips that have `ended`.
const graph::NodeType& launcher_type();
/// Fits the clips that a custom transition goes between.
const graph::NodeType& picker_type();
const graph::NodeType& mixer_type();
/// Takes a spread of clips and then a trigger for each. On the next frame it gives those whose triggers fired.
const graph::NodeType& relay_type();

/// Takes the `first` of `clips_a_router` clips, and passes on `playing`, `leaving`, `launched` and `finished` if they
/// concern one of those. So a launch wakes a few gates, and not all of the deck's.
const graph::NodeType& router_type();
constexpr std::uint32_t clips_a_router = 16;

/// Changes whenever it runs. See `redraw_key`.
const graph::NodeType& redraw_type();
/// Says whether some nodes are needed. After a redraw node's output it takes some inputs for each place that may need
/// them; `Place` lists those.
const graph::NodeType& gate_type();
enum class Place : std::uint8_t {
    index,
    playing,
    leaving,
    launched,
    finished,
    resume,
    deck_shown,
    deck_restarts,
    count
};
enum class Gate : std::uint8_t {
    tick,  ///< Changes on each frame on which it is awake. It is a handle, and so no part of the show's state.
    awake, ///< It is shown, or was on the frame before.
    shown,
    restart, ///< It has just been hidden, or launched again.
};
/// Takes a passive input and a gate's `tick` and `awake`, and passes the first on only when one of the others changes.
const graph::NodeType& valve_type(graph::Type type);

/// Whether a node of this type may run, or go on running, with no change to its inputs.
bool moves_by_itself(const graph::NodeType& type);
/// A type like `inner`, which must outlive it, that stands still while a gate sleeps. Its further inputs are the
/// gate's `awake`, `shown` and `restart`, and its `tick` if `inner` is timed.
std::shared_ptr<const graph::NodeType> gated(const graph::NodeType& inner);

void stage_decks(graph::Netlist& netlist);

} // namespace ghost::nodes::perform

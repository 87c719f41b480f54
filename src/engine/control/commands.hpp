#pragma once

#include "engine/command.hpp"

namespace ghost::engine {

/// Those of MIDI, OSC, the keyboard and the mouse.
std::vector<Command> control_commands();

/// The command that plays a device.
std::optional<Reply> inject_input(Host& host, const Call& call);

// The three steps of learning a control: in the keeper, in the engine, and in the keeper again.

std::optional<Reply> check_learnable(Session& session, const Call& call);
std::optional<Reply> await_control(Host& host, const Call& call);
Reply map_control(Session& session, const Call& call, const Reply& learned);

} // namespace ghost::engine

#pragma once

#include "engine/command.hpp"

namespace ghost::engine {

/// For looking at many things at once while a show plays.
std::vector<Command> watch_commands();
/// For finding shows, and for the files and pins that an editor needs.
std::vector<Command> editor_commands();

} // namespace ghost::engine

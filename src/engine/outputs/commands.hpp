#pragma once

#include "engine/command.hpp"

namespace ghost::engine {

/// The master's, and the venue's.
std::vector<Command> output_commands();

} // namespace ghost::engine

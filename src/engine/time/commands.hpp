#pragma once

#include "clock/timeline.hpp"
#include "engine/command.hpp"

namespace ghost::engine {

/// `clock_tap` and `clock_locate`.
std::vector<Command> clock_commands();

/// The `clock` of `status`.
Json clock_status(const clock::Timeline& timeline);

} // namespace ghost::engine

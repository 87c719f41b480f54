#pragma once

#include "engine/command.hpp"

namespace ghost::engine {

Command physics_hashes_command();

} // namespace ghost::engine

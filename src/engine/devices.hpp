#pragma once

#include "engine/command.hpp"

namespace ghost::engine {

/// The sound devices and MIDI ports that there are. It asks their servers, and so blocks.
Json find_devices();

/// `devices`.
Command devices_command();

} // namespace ghost::engine

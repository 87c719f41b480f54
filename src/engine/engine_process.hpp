#pragma once

#include "engine/host.hpp"

namespace ghost::engine {

/// The whole life of an engine process. The keeper passes it its channel, and then the board's descriptors.
/// Returns the exit code once the keeper closes the channel.
int run_engine_process(HostOptions options);

} // namespace ghost::engine

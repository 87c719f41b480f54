#pragma once

#include "engine/host.hpp"

namespace ghost::engine {

/// Reads one of the keeper's messages about the outputs, and returns the little that is left for the frame thread.
std::move_only_function<void(Host&)> work_for_outputs(const Message& message);

} // namespace ghost::engine

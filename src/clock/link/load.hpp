#pragma once

#include "clock/link/module.hpp"

#include <memory>

namespace ghost::clock {

/// Loads the Link module, which stays loaded. Throws Error if it is not there.
std::unique_ptr<LinkPeer> open_link();

} // namespace ghost::clock

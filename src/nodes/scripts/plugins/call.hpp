#pragma once

#include "nodes/scripts/plugins/library.hpp"

namespace ghost::nodes::plugins {

/// Runs a plug-in's node. The first call opens its library, so that a crash or hang in that is the node's too.
void call(const Description& description, graph::Context& context);

} // namespace ghost::nodes::plugins

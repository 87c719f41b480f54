#pragma once

#include "show/contents.hpp"
#include "show/patch.hpp"

namespace ghost::show {

/// These add to a change what differs between two states of one node, or of the head.
void summarise(const Entry& before, const Entry& after, Change& change);
void summarise(const Head& before, const Head& after, Change& change);

} // namespace ghost::show

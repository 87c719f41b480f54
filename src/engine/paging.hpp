#pragma once

#include "engine/open_show.hpp"

namespace ghost::engine {

/// The reply of show_get: the value at `pointer`, or as many of its members from `offset` on as fit one reply.
std::string page_of_show(const OpenShow& show, std::string_view pointer, std::size_t offset);

} // namespace ghost::engine

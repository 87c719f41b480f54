#pragma once

#include "video/clip.hpp"
#include "video/helper/program/slots.hpp"

#include <functional>

namespace ghost::video {

/// Gives a clip's frames by number, for one thread. Throws Error for one that it cannot.
using Reader = std::move_only_function<Decoded(std::uint32_t frame)>;

/// How many readers can usefully work on the clip at once.
unsigned reader_count(const Clip& clip);
Reader make_reader(const Clip& clip, Slots& slots);

} // namespace ghost::video

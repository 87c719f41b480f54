#pragma once

#include "base/pool.hpp"

namespace ghost::image {

/// What an image pin carries: the handle of a stage. One that names nothing is transparent black.
using Wire = Handle<struct StageTag>;

} // namespace ghost::image

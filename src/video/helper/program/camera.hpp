#pragma once

#include "video/helper/program/ffmpeg.hpp"
#include "video/helper/protocol.hpp"

namespace ghost::video {

/// Throws Error if it is absent or busy.
Input open_camera(const Origin& origin);

} // namespace ghost::video

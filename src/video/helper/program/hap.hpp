#pragma once

#include "video/helper/program/slots.hpp"

namespace ghost::video {

/// Undoes only a HAP frame's Snappy compression, and leaves its blocks for the GPU. Throws Error if it is damaged.
Decoded unpack_hap(const AVPacket& packet, const AVStream& stream, Slots& slots);

} // namespace ghost::video

#pragma once

#include "video/helper/program/ffmpeg.hpp"
#include "video/layout.hpp"

#include <optional>

namespace ghost::video {

/// The format of each plane, if the GPU can take pixels of this format as they are.
std::optional<gpu::Format> plane_format(AVPixelFormat format);

/// Of a frame that has such a format, and whose planes come after `base`.
Layout layout_of(const AVFrame& frame, const AVStream& stream, const std::byte* base);

/// Sets the size and the turn of a picture whose planes are `coded`. `frame` may be null.
void orient(Look& look, Size coded, const AVStream& stream, const AVFrame* frame);

/// The frame's own matrix, or the one that players assume for its size.
AVColorSpace matrix_of(const AVFrame& frame);
bool is_full_range(const AVFrame& frame);

} // namespace ghost::video

#pragma once

#include "gpu/resources.hpp"

#include <filesystem>

namespace ghost::video {

/// In rgba8 or rgba16 it is encoded, with straight alpha. In rgba16f it is linear and premultiplied.
struct Still {
    gpu::ImageSpec spec;
    gpu::Contents contents;
};

/// The first frame of anything that FFmpeg reads. Blocks, and throws Error, naming the file.
Still read_still(const std::filesystem::path& file);

} // namespace ghost::video

#pragma once

#include "gpu/gpu.hpp"
#include "scene/records.h"

#include <vector>

namespace ghost::scene {

/// The parts of an array that have changed. However often they are added, it grows no larger than the array.
class RangeSet {
public:
    struct Range {
        std::uint32_t first;
        std::uint32_t count;
    };

    void add(std::uint32_t first, std::uint32_t count = 1);
    void clear() { ranges_.clear(); }
    bool empty() const { return ranges_.empty(); }

    /// In order, and apart.
    std::span<const Range> merged();
    /// For this frame's shaders, with `unit` items to an element.
    Ranges stage(gpu::Gpu& gpu, gpu::Label kind, std::uint32_t unit = 1);

private:
    std::vector<Range> ranges_;
    std::size_t merge_at_ = 1024;
};

} // namespace ghost::scene

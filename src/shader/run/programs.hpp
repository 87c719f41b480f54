#pragma once

#include "shader/effect.hpp"
#include "shader/run/held.hpp"

namespace ghost::shader {

/// What a pass with no target draws into, unless it can write the node's picture itself.
constexpr gpu::Format picture_format = gpu::Format::rgba16f;

/// The pipelines of an effect's passes. Their descriptors are in this order: blocks, textures, samplers, images,
/// buffers; if it is guarded, the verdict and the ledger; if it draws as compute, its target; and if that is the
/// picture, where it goes directly.
class Programs {
public:
    Programs(gpu::Gpu& gpu, const Effect& effect);

    bool ready() const;
    gpu::Pipeline operator[](std::size_t pass) const { return by_pass_[pass]; }

private:
    gpu::Gpu& gpu_;
    std::vector<Held<gpu::Pipeline>> pipelines_;
    std::vector<gpu::Pipeline> by_pass_;
};

} // namespace ghost::shader

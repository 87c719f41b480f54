#pragma once

#include "shader/effect.hpp"
#include "shader/run/job.hpp"

namespace ghost::shader {

/// An input's numbers: the job's, or else its default. Never empty.
std::span<const double> numbers_of(const Effect& effect, const Job& job, std::uint32_t input);

/// What a pass's uniforms may say of the pass itself.
struct PassFacts {
    std::uint32_t index = 0;
    Size size;
    std::span<const gpu::ImageSpec> textures;
};

/// `bytes` has the block's size.
void fill_uniforms(const Effect& effect, const Job& job, const PassFacts& pass, const UniformBlock& block,
                   std::span<std::byte> bytes);

} // namespace ghost::shader

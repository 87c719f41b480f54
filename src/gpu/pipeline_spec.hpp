#pragma once

#include "gpu/bindings.hpp"

#include <vector>

namespace ghost::gpu {

/// Shaders that have descriptors of their own in set 0, and no bindless tables. They have push constants and device
/// addresses like any other. The SPIR-V must be valid, and each entry called `main`.
///
///     Pass pass = gpu.pass(label);
///     pass.bind(std::array{Binding::uniforms(bytes), Binding::sample(from, {})});
///     pass.draw(pipeline, {.colors = {{{.image = to}}}}, constants);
struct PipelineSpec {
    struct Place {
        std::uint32_t binding; ///< In any order, and with gaps.
        Descriptor kind;
    };

    /// Either this,
    std::vector<std::uint32_t> compute;
    /// or these, which draw a triangle strip into one image of `format`, without blending. With no `vertex`, four
    /// vertices cover the image, and the vec2 at location 0 runs from 0 to 1, counted from the first row in memory.
    std::vector<std::uint32_t> vertex;
    std::vector<std::uint32_t> fragment;
    Format format = Format::rgba16f;
    std::vector<Place> descriptors; ///< Pass::bind takes one Binding for each, in this order.
};

} // namespace ghost::gpu

#pragma once

#include "gpu/pipeline_spec.hpp"
#include "gpu/raster.hpp"

namespace ghost::gpu {

/// All that it takes to build a pipeline, on any device.
struct Recipe {
    static constexpr std::uint32_t most_descriptors = 256;

    explicit Recipe(const Shader& shader);
    explicit Recipe(const Raster& how);
    /// Throws Error for a spec that makes no sense. The shaders use the bindless tables unless they have their `own`.
    Recipe(std::string_view called, PipelineSpec given, bool own);
    Recipe(const Recipe&) = delete;
    Recipe& operator=(const Recipe&) = delete;

    bool draws() const { return compute.empty(); }
    /// Of all but the name and the raster's state, which is the same in every recipe that has a spec.
    std::uint64_t hash() const;

    std::string name;
    bool own_descriptors = false;
    PipelineSpec spec; ///< Empty for embedded shaders.
    Raster raster;
    std::span<const std::uint32_t> compute;
    std::span<const std::uint32_t> vertex;
    std::span<const std::uint32_t> fragment;
};

} // namespace ghost::gpu

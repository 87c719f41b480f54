#pragma once

#include "scene/raster/rasterizer.hpp"

namespace ghost::scene {

/// Which triangle is nearest the camera in each pixel.
class Visibility {
public:
    explicit Visibility(gpu::Gpu& gpu);

    bool ready(const Scene& scene, Division division) const;
    /// `epoch` is the world's.
    void draw(Shoot& shoot, std::uint64_t epoch);
    /// The buffer and its pyramid.
    void read(gpu::Pass& pass, Shot& shot) const {
        shot.visibility = pass.read(pixels_);
        shot.pyramid = pass.read(pyramids_[latest_]);
    }

private:
    struct Drawn {
        View view;
        std::uint64_t epoch;
    };

    gpu::Gpu& gpu_;
    Rasterizer rasterizer_;
    Storage pixels_;
    std::array<Storage, 2> pyramids_;
    std::uint32_t latest_ = 0;
    std::optional<Drawn> before_; ///< The latest pyramid.
};

} // namespace ghost::scene

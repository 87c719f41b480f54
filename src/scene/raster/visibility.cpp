#include "scene/raster/visibility.hpp"

#include "shaders/depth_pyramid.hpp"
#include "shaders/opaque_blocks.hpp"
#include "shaders/opaque_fragment.hpp"
#include "shaders/opaque_instances.hpp"
#include "shaders/opaque_masked_blocks.hpp"
#include "shaders/opaque_masked_fragment.hpp"
#include "shaders/opaque_masked_meshlets.hpp"
#include "shaders/opaque_masked_tiles.hpp"
#include "shaders/opaque_meshlets.hpp"
#include "shaders/opaque_tiles.hpp"

namespace ghost::scene {
namespace {

const gpu::Label culling("scene.cull");
const gpu::Label drawing("scene.raster");

constexpr Rasterizer::Target target{&shaders::opaque_instances,
                                    {&shaders::opaque_meshlets, &shaders::opaque_masked_meshlets},
                                    {&shaders::opaque_blocks, &shaders::opaque_masked_blocks},
                                    {&shaders::opaque_tiles, &shaders::opaque_masked_tiles},
                                    {&shaders::opaque_fragment, &shaders::opaque_masked_fragment}};

} // namespace

Visibility::Visibility(gpu::Gpu& gpu)
    : gpu_(gpu), rasterizer_(gpu, target, 2, culling, drawing), pixels_(gpu), pyramids_{Storage(gpu), Storage(gpu)} {}

bool Visibility::ready(const Scene& scene, Division division) const {
    const bool drawable = rasterizer_.ready(scene, division);
    return all_ready(gpu_, {&shaders::depth_pyramid}) && drawable;
}

void Visibility::draw(Shoot& shoot, std::uint64_t epoch) {
    Shot& shot = shoot.shot;
    const gpu::Groups squares = gpu::cover(shoot.size, {pyramid_square, pyramid_square});
    const std::optional<Drawn> before = std::exchange(before_, std::nullopt);
    const bool two_rounds =
        before && before->epoch == epoch && same_bits(before->view.size, shot.view.size) && shot.culls != 0;
    const Storage& old_pyramid = pyramids_[latest_];
    latest_ ^= 1;
    Storage& pyramid = pyramids_[latest_];
    pyramid.fit(std::uint64_t{squares.x} * squares.y * pyramid_stride * sizeof(float));
    pixels_.fit(shoot.size.area() * sizeof(std::uint64_t));
    gpu_.fill(drawing, pixels_);
    rasterizer_.begin(shoot);

    bool late = false;
    const auto declare = [&](gpu::Pass& pass, bool draws) {
        if (two_rounds) {
            shot.view_before = before->view;
            shot.pyramid_before = pass.read(old_pyramid);
        }
        if (late) {
            shot.pyramid = pass.read(pyramid);
        }
        if (draws) {
            shot.visibility = pass.write(pixels_);
        }
    };
    rasterizer_.draw(shoot, 0, std::cref(declare));
    {
        gpu::Pass pass = gpu_.pass(culling);
        shot.visibility = pass.read(pixels_);
        shot.pyramid = pass.write(pyramid);
        pass.dispatch(gpu_.pipeline(shaders::depth_pyramid), squares, ShotConstants{shoot.open(pass)});
    }
    if (two_rounds) {
        late = true;
        rasterizer_.draw(shoot, 1, std::cref(declare));
    }
    before_ = {shot.view, epoch};
}

} // namespace ghost::scene

#include "scene/shading/light_masks.hpp"

#include "shaders/light_masks.hpp"

namespace ghost::scene {
namespace {

const gpu::Label label("scene.lights");

} // namespace

bool LightMasks::ready() const { return all_ready(gpu_, {&shaders::light_masks}); }

void LightMasks::draw(Shoot& shoot) {
    const gpu::Groups cells = gpu::cover(shoot.size, {light_cell, light_cell});
    const std::uint32_t words = (shoot.scene.layout().lights + 31) / 32;
    masks_.fit(std::uint64_t{cells.x + cells.y + light_slices + light_kind_lines} * words * sizeof(std::uint32_t));
    if (words != 0) {
        gpu::Pass pass = gpu_.pass(label);
        shoot.shot.light_masks = pass.write(masks_);
        pass.dispatch(gpu_.pipeline(shaders::light_masks), {words}, ShotConstants{shoot.open(pass)});
    }
}

} // namespace ghost::scene

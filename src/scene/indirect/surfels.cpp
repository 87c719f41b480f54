#include "scene/indirect/surfels.hpp"

#include "scene/rays/batch.hpp"
#include "shaders/indirect_surfels.hpp"

#include <bit>

namespace ghost::scene {
namespace {

constexpr std::uint32_t rays_a_slot = 4; ///< Most slots are empty, and the others share theirs.

vec3 eye_of(const View& view) {
    const auto& [x, y, z] = view.to_view;
    const auto along = [&](float vec4::* axis) { return -((x.*axis * x.w) + (y.*axis * y.w) + (z.*axis * z.w)); };
    return {along(&vec4::x), along(&vec4::y), along(&vec4::z)};
}

} // namespace

const gpu::Label Surfels::label("scene.surfels");

bool Surfels::ready(gpu::Gpu& gpu) { return all_ready(gpu, {&shaders::indirect_surfels}); }

void Surfels::begin(Shoot& shoot, std::uint32_t height, bool follows) {
    const std::uint32_t fineness = std::clamp(std::bit_ceil(height / 8), 4U, 32U);
    const std::uint32_t slots = 128 * fineness * fineness;
    fineness_ = static_cast<float>(fineness);
    table_.fit(std::uint64_t{slots} * slot_bytes);
    if (std::exchange(slots_, slots) != slots || !follows) {
        shoot.gpu.fill(label, table_);
        frames_ = 0;
    }
}

void Surfels::advance(Shoot& shoot) {
    const vec3 past_eye = std::exchange(eye_, eye_of(shoot.shot.view));
    if (frames_++ == 0) {
        return; // No ray has claimed one yet.
    }
    Batch batch(shoot, label, rays_a_slot * slots_);
    const Transient totals(shoot.gpu, (7 + (6 * (slots_ / 32))) * sizeof(std::uint64_t)); // And each district's.
    shoot.gpu.fill(label, totals);
    for (const uint stage : {listing, aiming, gathering, splatting}) {
        if (stage == gathering) {
            batch.follow(by_surfels);
        }
        gpu::Pass pass = shoot.gpu.pass(label);
        pass.dispatch(shoot.gpu.pipeline(shaders::indirect_surfels),
                      list_groups(stage == aiming ? batch.count : slots_),
                      SurfelConstants{shoot.open(pass), pass.write(batch), pass.write(totals), batch.count, stage,
                                      past_eye, frames_});
    }
}

} // namespace ghost::scene

#include "scene/rays/batch.hpp"

#include "shaders/queried_cast.hpp"
#include "shaders/ray_strike.hpp"
#include "shaders/walked_cast.hpp"
#include "shaders/walked_masked_cast.hpp"

namespace ghost::scene {
namespace {

constexpr Trees::Kernel casting{&shaders::walked_cast, &shaders::walked_masked_cast, &shaders::queried_cast};

} // namespace

bool Batch::ready(gpu::Gpu& gpu, const Trees& trees, const Scene& scene, bool shaded) {
    bool ready = trees.ready();
    ready &= all_ready(gpu, {&trees.choose(casting, scene)});
    ready &= !shaded || scene.ready(shaders::ray_strike);
    return ready;
}

void Batch::cast(bool shadows) {
    gpu::Pass pass = shoot_.gpu.pass(label_);
    pass.dispatch(shoot_.gpu.pipeline(shoot_.trees->choose(casting, shoot_.scene)), list_groups(count),
                  BatchConstants{shoot_.open(pass), pass.write(buffer_), count, shadows ? 1U : 0U});
}

void Batch::follow(std::uint32_t surround) {
    cast(false);
    {
        gpu::Pass pass = shoot_.gpu.pass(label_);
        pass.dispatch(shoot_.scene.pipeline(shaders::ray_strike), list_groups(count),
                      BatchConstants{shoot_.open(pass), pass.write(buffer_), count, 0, surround});
    }
    if (shoot_.scene.layout().shadow_maps != 0) {
        cast(true);
    }
}

} // namespace ghost::scene

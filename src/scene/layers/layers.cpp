#include "scene/layers/layers.hpp"

#include "shaders/layer_blend.hpp"
#include "shaders/layer_blocks.hpp"
#include "shaders/layer_instances.hpp"
#include "shaders/layer_meshlets.hpp"
#include "shaders/layer_tiles.hpp"
#include "shaders/layer_want.hpp"
#include "shaders/tail_blocks.hpp"
#include "shaders/tail_instances.hpp"
#include "shaders/tail_meshlets.hpp"
#include "shaders/tail_tiles.hpp"

namespace ghost::scene {
namespace {

const gpu::Label sorting("layers.sort");
const gpu::Label tails("layers.tails");
const gpu::Label blending("layers.blend");

constexpr std::uint32_t small_area = 9; ///< Each pixel of a small triangle is slow here, as it waits for its atomics.

// What is blended has no mask.
constexpr Rasterizer::Target layer_target{&shaders::layer_instances,
                                          {&shaders::layer_meshlets, &shaders::layer_meshlets},
                                          {&shaders::layer_blocks, &shaders::layer_blocks},
                                          {&shaders::layer_tiles, &shaders::layer_tiles},
                                          {},
                                          small_area};
constexpr Rasterizer::Target tail_target{&shaders::tail_instances,
                                         {&shaders::tail_meshlets, &shaders::tail_meshlets},
                                         {&shaders::tail_blocks, &shaders::tail_blocks},
                                         {&shaders::tail_tiles, &shaders::tail_tiles},
                                         {},
                                         small_area};

} // namespace

Layers::Layers(gpu::Gpu& gpu)
    : gpu_(gpu), layer_rasterizer_(gpu, layer_target, 1, sorting, sorting),
      tail_rasterizer_(gpu, tail_target, 1, tails, tails), layers_(gpu), tails_(gpu), overflow_(gpu) {}

bool Layers::ready(const Scene& scene, Division division) const {
    bool ready = layer_rasterizer_.ready(scene, division);
    ready &= tail_rasterizer_.ready(scene, division);
    ready &= scene.layout().shadow_maps == 0 || all_ready(gpu_, {&shaders::layer_want});
    return scene.ready(shaders::layer_blend) && ready;
}

void Layers::draw(Shoot& shoot, std::uint64_t epoch, const Declare& declare) {
    layers_.fit(shoot.size.area() * layer_count * sizeof(std::uint64_t));
    tails_.fit(shoot.size.area() * sizeof(Tail));
    overflow_.fit(sizeof(std::uint32_t));
    const bool distrusted = std::exchange(epoch_, epoch) != epoch;
    if (!std::exchange(empty_, false) || distrusted) {
        gpu_.fill(sorting, layers_);
        gpu_.fill(sorting, tails_);
    }
    gpu_.fill(sorting, overflow_);
    const auto declare_all = [&](gpu::Pass& pass, bool draws) {
        declare(pass);
        if (draws) {
            shoot.shot.blended.layers = pass.write(layers_);
            shoot.shot.blended.overflow = pass.write(overflow_);
        }
    };
    layer_rasterizer_.begin(shoot);
    layer_rasterizer_.draw(shoot, 0, std::cref(declare_all));
}

void Layers::rest() {
    layers_.fit(0);
    tails_.fit(0);
}

void Layers::want(Shoot& shoot, const Declare& declare) const {
    gpu::Pass pass = gpu_.pass(sorting);
    declare(pass);
    shoot.shot.blended.layers = pass.read(layers_);
    pass.dispatch(gpu_.pipeline(shaders::layer_want), shoot.pixels(), ShotConstants{shoot.open(pass)});
}

void Layers::blend(Shoot& shoot, gpu::Image behind, gpu::Image target) {
    LayerShot& blended = shoot.shot.blended;
    const auto declare_all = [&](gpu::Pass& pass, bool draws) {
        blended.overflow = pass.read(overflow_);
        if (draws) {
            blended.layers = pass.read(layers_);
            blended.tails = pass.write(tails_);
        }
    };
    tail_rasterizer_.begin(shoot);
    tail_rasterizer_.draw(shoot, 0, std::cref(declare_all));

    gpu::Pass pass = gpu_.pass(blending);
    blended.layers = pass.write(layers_);
    blended.tails = pass.write(tails_);
    pass.dispatch(shoot.scene.pipeline(shaders::layer_blend), shoot.pixels(),
                  BlendConstants{shoot.open(pass), pass.read(behind), pass.write(target)});
    empty_ = true;
}

} // namespace ghost::scene

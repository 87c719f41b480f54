#include "scene/shading/shading.hpp"

#include "scene/post/constants.h"
#include "scene/rays/batch.hpp"
#include "shaders/queried_occlusion.hpp"
#include "shaders/scene_occlusion.hpp"
#include "shaders/scene_reflect.hpp"
#include "shaders/scene_shade.hpp"
#include "shaders/walked_masked_occlusion.hpp"
#include "shaders/walked_occlusion.hpp"

namespace ghost::scene {
namespace {

const gpu::Label occlusion_label("scene.occlusion");
const gpu::Label reflect_label("scene.reflections");

constexpr Trees::Kernel traced_occlusion{&shaders::walked_occlusion, &shaders::walked_masked_occlusion,
                                         &shaders::queried_occlusion};

bool has_shadows(const Scene& scene) { return scene.layout().shadow_maps != 0; }
bool has_layers(const Scene& scene) { return (scene.flags() & is_blended) != 0; }

} // namespace

const gpu::Label Shading::label("scene.shade");
const gpu::Label Shading::traced_occlusion_label("scene.occlusion_rays");

Shading::Shading(gpu::Gpu& gpu, const Visibility& visibility)
    : shadows(gpu), history(gpu), gpu_(gpu), visibility_(visibility), light_masks_(gpu), layers_(gpu), air_(gpu),
      indirect_(gpu) {}

void Shading::set(Scene& scene, const Effects& effects, const Fixtures& fixtures) {
    effects_ = effects;
    fixtures_ = fixtures;
    if (!effects.antialiasing) {
        history.forget();
        fixtures_.grids = {};
    }
    const bool indirect = Indirect::is_used(effects_, fixtures_);
    if (!indirect) {
        indirect_.rest();
    }
    trees_ = indirect || Air::traces(scene, effects_, fixtures_) ? scene.trees() : nullptr;
}

bool Shading::ready(const Scene& scene, Division division) const {
    bool ready = scene.ready(shaders::scene_shade);
    ready &= light_masks_.ready();
    ready &= !has_shadows(scene) || shadows.ready(scene);
    ready &= !has_layers(scene) || layers_.ready(scene, division);
    ready &= !effects_.antialiasing || history.ready();
    ready &= !effects_.occlusion || all_ready(gpu_, {&shaders::scene_occlusion});
    ready &= !effects_.reflections || all_ready(gpu_, {&shaders::scene_reflect});
    ready &= !Air::is_used(fixtures_) || air_.ready(fixtures_);
    if (trees_) {
        ready &= Batch::ready(gpu_, *trees_, scene, false);
        ready &= !Indirect::is_used(effects_, fixtures_) || indirect_.ready(*trees_, scene, effects_);
        ready &=
            !effects_.occlusion || !effects_.gathers() || all_ready(gpu_, {&trees_->choose(traced_occlusion, scene)});
    }
    return ready;
}

void Shading::prepare_lights(Shoot& shoot, std::uint64_t epoch) {
    const auto seen = [&](gpu::Pass& pass) { visibility_.read(pass, shoot.shot); };
    const auto wanting = [&](gpu::Pass& pass) {
        seen(pass);
        light_masks_.read(pass, shoot.shot);
        shadows.want(pass, shoot.shot);
    };
    light_masks_.draw(shoot);
    if (has_layers(shoot.scene)) {
        layers_.draw(shoot, epoch, std::cref(seen));
    } else {
        layers_.rest();
    }
    if (has_shadows(shoot.scene)) {
        shadows.begin(shoot);
        shadows.want_visible(shoot, std::cref(wanting));
        if (has_layers(shoot.scene)) {
            layers_.want(shoot, std::cref(wanting));
        }
        shadows.draw(shoot);
    } else {
        shadows.rest();
    }
}

void Shading::read(gpu::Pass& pass, Shoot& shoot) const {
    visibility_.read(pass, shoot.shot);
    light_masks_.read(pass, shoot.shot);
    if (has_shadows(shoot.scene)) {
        shadows.read(pass, shoot.shot);
    }
    air_.read(pass, shoot.shot);
    if (trees_) {
        trees_->read(pass, shoot.shot);
    }
}

gpu::Image Shading::draw_occlusion(Shoot& shoot) const {
    const bool traced = effects_.traced_occlusion;
    const gpu::Image occlusion = gpu_.transient_image({shoot.size, gpu::Format::rg16f});
    gpu::Pass pass = gpu_.pass(traced ? traced_occlusion_label : occlusion_label);
    pass.dispatch(gpu_.pipeline(traced ? trees_->choose(traced_occlusion, shoot.scene) : shaders::scene_occlusion),
                  shoot.pixels(), PixelConstants{shoot.open(pass), pass.write(occlusion)});
    return occlusion;
}

void Shading::draw_opaque(Shoot& shoot, const Take& take, gpu::Image target) {
    const bool defers = Indirect::is_used(effects_, fixtures_);
    const bool reflects = effects_.reflections && !effects_.traced_reflections;
    const auto image_if = [&](bool wanted, gpu::Image otherwise = {}) {
        return wanted ? gpu_.transient_image({shoot.size}) : otherwise;
    };
    const gpu::Image light = image_if(reflects, target);
    const gpu::Image guessed = image_if(reflects);
    const Indirect::Shaded shaded{.light = image_if(defers, light),
                                  .diffuse = image_if(defers),
                                  .mirror = image_if(defers || reflects),
                                  .normals = image_if(defers || reflects),
                                  .occlusion = effects_.occlusion ? draw_occlusion(shoot) : gpu::Image()};
    {
        gpu::Pass pass = gpu_.pass(label);
        pass.dispatch(shoot.scene.pipeline(shaders::scene_shade), shoot.pixels(),
                      ShadeConstants{.shot = shoot.open(pass),
                                     .target = pass.write(shaded.light),
                                     .occlusion = read_any(pass, defers ? gpu::Image() : shaded.occlusion),
                                     .mirror = write_any(pass, shaded.mirror),
                                     .normals = write_any(pass, shaded.normals),
                                     .guessed = write_any(pass, defers ? gpu::Image() : guessed),
                                     .diffuse = write_any(pass, shaded.diffuse)});
    }
    if (defers) {
        indirect_.draw(shoot, take, effects_, fixtures_, shaded, light, guessed);
    }
    if (reflects) {
        gpu::Pass pass = gpu_.pass(reflect_label);
        pass.dispatch(gpu_.pipeline(shaders::scene_reflect), shoot.pixels(),
                      ReflectConstants{shoot.open(pass), pass.read(light), pass.read(shaded.mirror),
                                       pass.read(shaded.normals), pass.read(guessed), pass.write(target)});
    }
}

void Shading::draw(Shoot& shoot, const Take& take, gpu::Image target) {
    if (trees_) {
        trees_->update(shoot);
        shoot.trees = trees_.get();
    }
    prepare_lights(shoot, take.epoch);
    const Shoot::Also lit(shoot, [&](gpu::Pass& pass) { read(pass, shoot); });
    air_.begin(shoot, take, fixtures_, Indirect::is_used(effects_, fixtures_));
    const auto before = [&](bool wanted, gpu::Image next) {
        return wanted ? gpu_.transient_image({shoot.size}) : next;
    };
    const gpu::Image whole = before(effects_.antialiasing, target);
    const gpu::Image blended = before(fixtures_.haze.density != 0, whole);
    const gpu::Image clouded = before(has_layers(shoot.scene), blended);
    const gpu::Image opaque = before(fixtures_.clouds.thickness != 0, clouded);
    draw_opaque(shoot, take, opaque);
    if (opaque != clouded) {
        air_.draw_clouds(shoot, effects_, opaque, clouded);
    }
    if (clouded != blended) {
        layers_.blend(shoot, clouded, blended);
    }
    if (blended != whole) { // It only adds, and a beam behind a scrim is better too bright than one before it lost.
        air_.draw_haze(shoot, Air::traces(shoot.scene, effects_, fixtures_), blended, whole);
    }
    if (effects_.antialiasing) {
        history.settle(shoot, whole, target);
    }
}

} // namespace ghost::scene

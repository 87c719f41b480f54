#include "scene/shading/shading.hpp"

#include "scene/post/constants.h"
#include "shaders/scene_occlusion.hpp"
#include "shaders/scene_reflect.hpp"
#include "shaders/scene_shade.hpp"

namespace ghost::scene {
namespace {

const gpu::Label shade_label("scene.shade");
const gpu::Label occlusion_label("scene.occlusion");
const gpu::Label reflect_label("scene.reflections");

bool has_shadows(const Scene& scene) { return scene.layout().shadow_maps != 0; }
bool has_layers(const Scene& scene) { return (scene.flags() & is_blended) != 0; }

} // namespace

Shading::Shading(gpu::Gpu& gpu, const Visibility& visibility)
    : shadows(gpu), history(gpu), gpu_(gpu), visibility_(visibility), light_masks_(gpu), layers_(gpu) {}

bool Shading::ready(const Scene& scene, const Effects& effects, Division division) const {
    bool ready = scene.ready(shaders::scene_shade);
    ready &= light_masks_.ready();
    ready &= !has_shadows(scene) || shadows.ready(scene);
    ready &= !has_layers(scene) || layers_.ready(scene, division);
    ready &= !effects.antialiasing || history.ready();
    ready &= !effects.occlusion || all_ready(gpu_, {&shaders::scene_occlusion});
    ready &= !effects.reflections || all_ready(gpu_, {&shaders::scene_reflect});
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
}

gpu::Image Shading::draw_occlusion(Shoot& shoot) const {
    const gpu::Image occlusion = gpu_.transient_image({shoot.size, gpu::Format::rg16f});
    gpu::Pass pass = gpu_.pass(occlusion_label);
    visibility_.read(pass, shoot.shot);
    pass.dispatch(gpu_.pipeline(shaders::scene_occlusion), shoot.pixels(),
                  PixelConstants{shoot.open(pass), pass.write(occlusion)});
    return occlusion;
}

void Shading::draw_opaque(Shoot& shoot, const Effects& effects, gpu::Image target) const {
    const auto for_reflections = [&] {
        return effects.reflections ? gpu_.transient_image({shoot.size}) : gpu::Image();
    };
    const gpu::Image occlusion = effects.occlusion ? draw_occlusion(shoot) : gpu::Image();
    const gpu::Image mirror = for_reflections();
    const gpu::Image normals = for_reflections();
    const gpu::Image light = effects.reflections ? for_reflections() : target;
    {
        gpu::Pass pass = gpu_.pass(shade_label);
        read(pass, shoot);
        pass.dispatch(shoot.scene.pipeline(shaders::scene_shade), shoot.pixels(),
                      ShadeConstants{shoot.open(pass), pass.write(light),
                                     occlusion ? pass.read(occlusion) : ReadImage{absent},
                                     mirror ? pass.write(mirror) : WriteImage{absent},
                                     normals ? pass.write(normals) : WriteImage{absent}});
    }
    if (effects.reflections) {
        gpu::Pass pass = gpu_.pass(reflect_label);
        read(pass, shoot);
        pass.dispatch(gpu_.pipeline(shaders::scene_reflect), shoot.pixels(),
                      ReflectConstants{shoot.open(pass), pass.read(light), pass.read(mirror), pass.read(normals),
                                       pass.write(target)});
    }
}

void Shading::draw(Shoot& shoot, const Effects& effects, std::uint64_t epoch, gpu::Image target) {
    const auto declare = [&](gpu::Pass& pass) { read(pass, shoot); };
    prepare_lights(shoot, epoch);
    const gpu::Image whole = effects.antialiasing ? gpu_.transient_image({shoot.size}) : target;
    const gpu::Image opaque = has_layers(shoot.scene) ? gpu_.transient_image({shoot.size}) : whole;
    draw_opaque(shoot, effects, opaque);
    if (has_layers(shoot.scene)) {
        layers_.blend(shoot, opaque, whole, std::cref(declare));
    }
    if (effects.antialiasing) {
        history.settle(shoot, whole, target, std::cref(declare));
    }
}

} // namespace ghost::scene

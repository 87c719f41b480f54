#include "scene/shooter.hpp"

#include "image/scaling/resampler.hpp"
#include "scene/world.hpp"

namespace ghost::scene {
namespace {

const gpu::Label label("scene.geometry");

/// A small picture can afford finer texels, and shows coarse ones more.
float shadow_coarseness(Size size, const Effects& effects) {
    const float wanted = std::log2(static_cast<float>(size.height) / 360);
    return effects.gathers() ? std::clamp(wanted - 0.5F, -1.5F, 0.0F)
                             : std::clamp(wanted, -0.5F, effects.antialiasing ? 0.5F : 1.0F);
}

} // namespace

Shooter::Shooter(World& world, std::shared_ptr<Scene> scene)
    : world_(world), scene_(std::move(scene)), visibility_(world.gpu), shading_(world.gpu, visibility_) {}

bool Shooter::set(const Look& look) {
    if (looks_ != 0 && look == look_) {
        return false;
    }
    if (look.settings.lod_error != look_.settings.lod_error) {
        shading_.shadows.forget();
    }
    look_ = look;
    ++looks_;
    seen_.reset();
    shading_.set(*scene_, look.effects, look.fixtures);
    return true;
}

bool Shooter::ready(const gpu::Shader* kernel) const {
    bool ready = kernel != nullptr ? scene_->ready(*kernel) : shading_.ready(*scene_, look_.settings.division);
    ready &= scene_->ready();
    ready &= visibility_.ready(*scene_, look_.settings.division);
    return ready;
}

Shot Shooter::shot_at(Size size) const {
    const auto& [settings, lens, effects, fixtures, version] = look_;
    return {.view = lens.view(size),
            .background = narrow(settings.background),
            .focus = narrow(lens.focus()),
            .lod_error = narrow(settings.lod_error),
            .shadows = {.soft = effects.soft_shadows ? 1U : 0U, .coarseness = shadow_coarseness(size, effects)},
            .culls = settings.culls ? 1U : 0U,
            .backdrop_focal = narrow(size.height / (2 * lens.slope)),
            .occlusion_radius = narrow(settings.occlusion_radius),
            .fog = {narrow(glm::dvec3(settings.fog)), narrow(settings.fog.w), narrow(settings.fog_thinning)}};
}

void Shooter::draw(const gpu::Shader* kernel, gpu::Image target, double detail, std::uint32_t height) {
    gpu::Gpu& gpu = world_.gpu;
    const bool antialiased = kernel == nullptr && look_.effects.antialiasing;
    const Size size = image::scaled(gpu.spec(target).size, antialiased ? narrow(detail * look_.settings.scale) : 1);
    Shoot shoot(gpu, *scene_, size, look_.settings.division, shot_at(size));
    Take take{.frame = world_.frame(),
              .epoch = world_.epoch(),
              .scene = scene_->version() + scene_->texture_version(),
              .look = looks_ + scene_->texture_version(),
              .height = height,
              .held = world_.is_held(),
              .patient = !world_.is_hurried()};
    if (antialiased) {
        shading_.history.begin(shoot, take, look_.effects.gathers());
    }
    if (!seen_ || seen_->stamp != scene_->stamp() || !same_bits(seen_->view, shoot.shot.view)) {
        seen_.reset();
        visibility_.draw(shoot, take.epoch);
        seen_ = {shoot.shot.view, scene_->stamp()};
    }
    if (kernel == nullptr) {
        shading_.draw(shoot, take, target);
        return;
    }
    gpu::Pass pass = gpu.pass(label);
    visibility_.read(pass, shoot.shot);
    pass.dispatch(scene_->pipeline(*kernel), shoot.pixels(), PixelConstants{shoot.open(pass), pass.write(target)});
}

} // namespace ghost::scene

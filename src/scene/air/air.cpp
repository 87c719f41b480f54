#include "scene/air/air.hpp"

#include "scene/rays/batch.hpp"
#include "shaders/air_clouds.hpp"
#include "shaders/air_haze.hpp"
#include "shaders/air_noise.hpp"
#include "shaders/air_veil.hpp"

namespace ghost::scene {
namespace {

const gpu::Label maps_label("scene.cloud_maps");
const gpu::Label haze_label("scene.haze");
const gpu::Label veil_label("scene.veil");

} // namespace

const gpu::Label Air::clouds_label("scene.clouds");

bool Air::ready(const Fixtures& fixtures) const {
    bool ready = all_ready(gpu_, {&shaders::air_noise, &shaders::air_veil});
    ready &= fixtures.clouds.thickness == 0 || all_ready(gpu_, {&shaders::air_clouds});
    ready &= fixtures.haze.density == 0 || all_ready(gpu_, {&shaders::air_haze});
    return ready;
}

gpu::Image Air::march(Shoot& shoot, std::uint32_t purpose, const gpu::ImageSpec& spec, int cell) const {
    const gpu::Image image = gpu_.transient_image(spec);
    gpu::Pass pass = gpu_.pass(purpose == for_picture ? clouds_label : maps_label);
    pass.dispatch(gpu_.pipeline(shaders::air_clouds), gpu::cover(spec.size, {pixel_group, pixel_group}),
                  CloudConstants{shoot.open(pass), pass.write(image), purpose, cell});
    return image;
}

void Air::begin(Shoot& shoot, const Take& take, const Fixtures& fixtures, bool for_rays) {
    shadow_ = dome_ = {};
    if (!is_used(fixtures)) {
        gpu_.destroy(std::exchange(noise_, {}));
        noise_epoch_.reset();
        return;
    }
    shoot.shot.air = {fixtures.clouds, fixtures.haze, shoot.scene.layout().first_sun};
    if (!noise_) {
        noise_ = gpu_.create_image({{noise_side, noise_side}, gpu::Format::rgba16f, noise_side});
    }
    if (noise_epoch_ != take.epoch) {
        constexpr uint groups = noise_side / 4;
        gpu::Pass pass = gpu_.pass(maps_label);
        pass.dispatch(gpu_.pipeline(shaders::air_noise), {groups, groups, groups},
                      PixelConstants{0, pass.write(noise_)});
        noise_epoch_ = take.epoch;
    }
    if (fixtures.clouds.thickness != 0) {
        const gpu::Image shadow = march(shoot, for_shadow, {{cloud_shadow_side, cloud_shadow_side}, gpu::Format::r16f});
        dome_ = for_rays ? march(shoot, for_dome, {{cloud_dome_side, cloud_dome_side}}) : gpu::Image();
        shadow_ = shadow;
    }
}

void Air::read(gpu::Pass& pass, Shot& shot) const {
    shot.air.noise = read_any(pass, noise_);
    shot.air.shadow = read_any(pass, shadow_);
    shot.air.dome = read_any(pass, dome_);
}

void Air::draw_clouds(Shoot& shoot, const Effects& effects, gpu::Image behind, gpu::Image target) const {
    const auto side = static_cast<uint>(effects.cloud_cell);
    const gpu::Groups cells = gpu::cover(shoot.size, {side, side});
    const gpu::Image clouds = march(shoot, for_picture, {{cells.x, cells.y}}, effects.cloud_cell);
    gpu::Pass pass = gpu_.pass(veil_label);
    pass.dispatch(gpu_.pipeline(shaders::air_veil), shoot.pixels(),
                  AirConstants{.shot = shoot.open(pass),
                               .behind = pass.read(behind),
                               .clouds = pass.read(clouds),
                               .cloud_cell = effects.cloud_cell,
                               .target = pass.write(target)});
}

void Air::draw_haze(Shoot& shoot, bool shadows, gpu::Image behind, gpu::Image target) const {
    const gpu::Groups groups = gpu::cover(shoot.size, {haze_cell * pixel_group, haze_cell * pixel_group});
    Batch batch(shoot, haze_label, groups.x * groups.y * pixel_group * pixel_group);
    {
        gpu::Pass pass = gpu_.pass(haze_label);
        pass.dispatch(gpu_.pipeline(shaders::air_haze), groups,
                      AirConstants{shoot.open(pass), pass.write(batch), batch.count, shadows ? 1U : 0U});
    }
    if (shadows) {
        batch.cast_shadows();
    }
    gpu::Pass pass = gpu_.pass(veil_label);
    pass.dispatch(gpu_.pipeline(shaders::air_veil), shoot.pixels(),
                  AirConstants{.shot = shoot.open(pass),
                               .batch = pass.read(batch),
                               .count = batch.count,
                               .behind = pass.read(behind),
                               .clouds = ReadImage{absent},
                               .target = pass.write(target)});
}

} // namespace ghost::scene

#include "scene/indirect/probes.hpp"

#include "scene/rays/batch.hpp"
#include "shaders/indirect_probes.hpp"

namespace ghost::scene {
namespace {

const gpu::Label label("scene.probes");

constexpr std::uint32_t bounces = 8;
constexpr std::uint32_t ray_budget = 1U << 18;

} // namespace

bool Probes::ready(gpu::Gpu& gpu) { return all_ready(gpu, {&shaders::indirect_probes}); }

void Probes::forget() {
    gpu_.destroy(std::exchange(light_, {}));
    gpu_.destroy(std::exchange(distances_, {}));
    lit_.reset();
}

bool Probes::begin(const Fixtures& fixtures, const Take& take) {
    const Fixtures::Grids& grids = fixtures.grids;
    if (!distances_ || grids.probes != grids_.probes) {
        forget();
        const Size size{std::min(grids.probes, probe_columns) * probe_side,
                        (grids.probes + probe_columns - 1) / probe_columns * probe_side};
        light_ = gpu_.create_image({size});
        distances_ = gpu_.create_image({size, gpu::Format::rg32f});
    }
    if (lit_ && lit_->epoch != take.epoch) {
        lit_.reset();
    }
    Clouds clouds = fixtures.clouds;
    clouds.drift = {}; // Or they would never rest.
    const bool changed = !lit_ || lit_->scene != take.scene || !same_bits(grids, grids_) || !same_bits(clouds, clouds_);
    clouds_ = clouds;
    grids_ = grids;
    const auto staged = gpu_.stage<ProbeGrid>(label, grids.count);
    std::ranges::copy(std::span(grids.all).first(grids.count), staged.values.begin());
    staged_ = staged.address;
    bounces_due_ = changed ? bounces : bounces_due_;
    return changed || (bounces_due_ != 0 && lit_ && lit_->frame != take.frame);
}

void Probes::relight(Shoot& shoot, const Take& take) {
    const uint rays = std::clamp(ray_budget / grids_.probes, 64U, most_probe_rays);
    // A picture that has no past, and that nobody is in a hurry for, gets all its bounces at once.
    for (uint round = !take.follows && take.patient ? bounces_due_ : 1; round != 0; --round) {
        Batch batch(shoot, label, grids_.probes * rays);
        for (const bool aims : {true, false}) {
            if (!aims) {
                batch.follow(lit_ ? by_probes : by_ambient);
            }
            gpu::Pass pass = gpu_.pass(label);
            pass.dispatch(gpu_.pipeline(shaders::indirect_probes), {grids_.probes},
                          ProbeConstants{shoot.open(pass), pass.write(batch), batch.count, rays,
                                         aims ? WriteImage{absent} : pass.write(light_),
                                         aims ? WriteImage{absent} : pass.write(distances_)});
        }
        lit_ = take;
        --bounces_due_;
    }
}

} // namespace ghost::scene

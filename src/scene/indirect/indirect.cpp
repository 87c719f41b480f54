#include "scene/indirect/indirect.hpp"

#include "scene/rays/batch.hpp"
#include "shaders/indirect_combine.hpp"
#include "shaders/indirect_mirror.hpp"

namespace ghost::scene {
namespace {

const gpu::Label combine_label("scene.combine");

/// For a picture that has no past, and that nobody is in a hurry for.
constexpr std::uint32_t first_rounds = 8;

} // namespace

const gpu::Label Indirect::mirror_label("scene.mirror_rays");

bool Indirect::ready(const Trees& trees, const Scene& scene, const Effects& effects) const {
    bool ready = Batch::ready(gpu_, trees, scene, true);
    ready &= all_ready(gpu_, {&shaders::indirect_combine});
    if (!effects.gathers()) {
        return Probes::ready(gpu_) && ready;
    }
    ready &= Gatherer::ready(gpu_);
    ready &= Surfels::ready(gpu_);
    return all_ready(gpu_, {&shaders::indirect_mirror}) && ready;
}

void Indirect::rest() {
    probes_.forget();
    traced_.reset();
}

gpu::Image Indirect::draw_mirrors(Shoot& shoot, const Shaded& shaded, std::uint32_t surround) const {
    const gpu::Groups groups = gpu::cover(shoot.size, {2 * pixel_group, pixel_group});
    const gpu::Image traced = gpu_.transient_image({shoot.size});
    Batch batch(shoot, mirror_label, groups.x * groups.y * pixel_group * pixel_group);
    for (const bool aims : {true, false}) {
        if (!aims) {
            batch.follow(surround);
        }
        gpu::Pass pass = gpu_.pass(mirror_label);
        pass.dispatch(gpu_.pipeline(shaders::indirect_mirror), aims ? groups : shoot.pixels(),
                      MirrorConstants{shoot.open(pass), pass.write(batch), batch.count, pass.read(shaded.normals),
                                      pass.read(shaded.mirror), aims ? WriteImage{absent} : pass.write(traced)});
    }
    return traced;
}

void Indirect::combine(Shoot& shoot, const Shaded& shaded, Gatherer::Result gathered, int cell, gpu::Image traced,
                       gpu::Image target, gpu::Image guessed) const {
    gpu::Pass pass = gpu_.pass(combine_label);
    pass.dispatch(gpu_.pipeline(shaders::indirect_combine), shoot.pixels(),
                  CombineConstants{.shot = shoot.open(pass),
                                   .light = pass.read(shaded.light),
                                   .diffuse = pass.read(shaded.diffuse),
                                   .mirror = pass.read(shaded.mirror),
                                   .normals = pass.read(shaded.normals),
                                   .occlusion = read_any(pass, shaded.occlusion),
                                   .gathered = read_any(pass, gathered.light),
                                   .guide = read_any(pass, gathered.guide),
                                   .cell = cell,
                                   .traced = read_any(pass, traced),
                                   .target = pass.write(target),
                                   .guessed = write_any(pass, guessed)});
}

void Indirect::draw_traced(Shoot& shoot, const Take& take, const Effects& effects, const Shaded& shaded,
                           gpu::Image target, gpu::Image guessed) {
    Traced& kept = traced_ ? *traced_ : traced_.emplace(gpu_);
    const int cell = effects.gathering_cell(take.height);
    const bool fresh = !kept.gatherer.holds(shoot, take, cell);
    const std::uint32_t surround = effects.surfels ? by_surfels : by_ambient;
    if (fresh) {
        // They outlast a time in which they are not used, so that they come back with their bounces.
        kept.has_surfels &= take.follows && kept.epoch == take.epoch;
        kept.epoch = take.epoch;
    }
    if (effects.surfels) {
        kept.surfels.begin(shoot, take.height, std::exchange(kept.has_surfels, true));
    }
    gpu::Image traced;
    {
        const Shoot::Also surfels(shoot, [&, table = effects.surfels ? &kept.surfels : nullptr](gpu::Pass& pass) {
            if (table != nullptr) {
                table->declare(pass, shoot.shot);
            }
        });
        const std::uint32_t rounds = !fresh ? 0 : !take.follows && take.patient ? first_rounds : 1;
        for (std::uint32_t round = 0; round < rounds; ++round) {
            if (effects.surfels) {
                kept.surfels.advance(shoot);
            }
            kept.gatherer.trace(shoot, take, cell, shaded.normals, surround, round != 0);
        }
        traced = effects.traced_reflections ? draw_mirrors(shoot, shaded, surround) : gpu::Image();
    }
    combine(shoot, shaded, kept.gatherer.filter(shoot, shaded.occlusion), cell, traced, target, guessed);
}

void Indirect::draw(Shoot& shoot, const Take& take, const Effects& effects, const Fixtures& fixtures,
                    const Shaded& shaded, gpu::Image target, gpu::Image guessed) {
    if (effects.gathers()) {
        probes_.forget();
        draw_traced(shoot, take, effects, shaded, target, guessed);
        return;
    }
    traced_.reset();
    const bool due = probes_.begin(fixtures, take);
    const Shoot::Also probes(shoot, [&](gpu::Pass& pass) { probes_.read(pass, shoot.shot); });
    if (due) {
        probes_.relight(shoot, take);
    }
    combine(shoot, shaded, {}, 0, {}, target, guessed);
}

} // namespace ghost::scene

#include "scene/shadows/shadows.hpp"

#include "shaders/shadow_aim.hpp"
#include "shaders/shadow_allot.hpp"
#include "shaders/shadow_blocks.hpp"
#include "shaders/shadow_instances.hpp"
#include "shaders/shadow_masked_blocks.hpp"
#include "shaders/shadow_masked_meshlets.hpp"
#include "shaders/shadow_meshlets.hpp"
#include "shaders/shadow_stale.hpp"
#include "shaders/shadow_want.hpp"
#include "shaders/shadow_wipe.hpp"

#include <cmath>

namespace ghost::scene {
namespace {

const gpu::Label paging("shadows.pages");
const gpu::Label culling("shadows.cull");
const gpu::Label drawing("shadows.raster");

constexpr std::uint32_t small_area = 32; ///< Each texel looks up its page, so one thread is slow to draw many.

constexpr Rasterizer::Target target{&shaders::shadow_instances,
                                    {&shaders::shadow_meshlets, &shaders::shadow_masked_meshlets},
                                    {&shaders::shadow_blocks, &shaders::shadow_masked_blocks},
                                    {},
                                    {},
                                    small_area};

/// Enough for the finest offer in most pictures, and for the coarsest in all.
std::uint32_t pages_for(Size size, const Layout& layout, float coarseness) {
    constexpr double texels_a_pixel = 6; // A page is seldom seen whole, or square on.
    constexpr double most_for_detail = 4096;
    const std::uint32_t locals = layout.shadowed_lights - layout.shadowed_suns;
    const double pictures = layout.shadowed_suns + (std::sqrt(locals) * 0.75);
    const double detail = static_cast<double>(size.area()) * texels_a_pixel / page_texels / std::exp2(2 * coarseness);
    const std::uint32_t coarsest = (layout.shadowed_suns * 4 * (sun_levels - local_levels + 1)) + (locals * 6) + 4;
    return coarsest + (std::bit_ceil(static_cast<std::uint32_t>(std::min(detail * pictures, most_for_detail))));
}

void name_notes(Shot& shot, Address notes) {
    shot.shadows.notes = notes;
    shot.shadows.map_notes = notes + sizeof(ShadowNotes);
}

} // namespace

Shadows::Shadows(gpu::Gpu& gpu)
    : gpu_(gpu), rasterizer_(gpu, target, 1, culling, drawing), maps_(gpu), pages_(gpu), depths_(gpu), notes_(gpu),
      lists_(gpu) {}

bool Shadows::ready(const Scene& scene) const {
    const bool drawable = rasterizer_.ready(scene, Division::compute);
    return all_ready(gpu_, {&shaders::shadow_aim, &shaders::shadow_stale, &shaders::shadow_want, &shaders::shadow_allot,
                            &shaders::shadow_wipe}) &&
           drawable;
}

void Shadows::fit(Shoot& shoot) {
    const Layout& layout = shoot.scene.layout();
    const std::uint32_t pages = pages_for(shoot.size, layout, shoot.shot.shadows.coarseness);
    bool lost = std::exchange(page_count_, pages) != pages;
    lost |= maps_.fit(layout.shadow_maps * sizeof(ShadowMap));
    lost |= pages_.fit(pages * sizeof(Page));
    lost |= depths_.fit(std::uint64_t{pages} * 2 * page_texels * sizeof(std::uint32_t));
    notes_.fit(sizeof(ShadowNotes) + (layout.shadow_maps * sizeof(MapNotes)));
    lists_.fit(((std::uint64_t{shadow_offers + 2} * pages) + layout.shadow_maps) * sizeof(std::uint32_t));
    shoot.shot.shadows.map_count = layout.shadow_maps;
    shoot.shot.shadows.page_count = pages;
    shoot.shot.shadows.afresh |= lost ? 1 : 0;
}

void Shadows::begin(Shoot& shoot) {
    Shot& shot = shoot.shot;
    const std::optional<Ranges> moved = std::exchange(stamp_, std::nullopt).and_then([&](std::uint32_t stamp) {
        return shoot.scene.moved_since(stamp);
    });
    shot.shadows.afresh = moved ? 0 : 1;
    fit(shoot);
    gpu_.fill(paging, notes_);
    rasterizer_.begin(shoot);
    {
        gpu::Pass pass = gpu_.pass(paging);
        shot.shadows.maps = pass.write(maps_);
        pass.dispatch(gpu_.pipeline(shaders::shadow_aim),
                      list_groups(std::uint64_t{shoot.scene.layout().lights} * list_group),
                      ShotConstants{shoot.open(pass)});
    }
    if (moved && moved->items != 0 && shot.shadows.afresh == 0) {
        gpu::Groups groups = list_groups(moved->items);
        groups.z = std::clamp((gpu_.is_cpu() ? 1 : 2048) / (groups.x * groups.y), 1U, shot.shadows.map_count);
        gpu::Pass pass = gpu_.pass(paging);
        shot.shadows.maps = pass.read(maps_);
        name_notes(shot, pass.write(notes_));
        pass.dispatch(gpu_.pipeline(shaders::shadow_stale), groups, StaleConstants{shoot.open(pass), *moved});
    }
}

void Shadows::want(gpu::Pass& pass, Shot& shot) const {
    shot.shadows.maps = pass.read(maps_);
    shot.shadows.lists = pass.write(lists_);
    name_notes(shot, pass.write(notes_));
}

void Shadows::want_visible(Shoot& shoot, const std::function<void(gpu::Pass&)>& declare) const {
    gpu::Pass pass = gpu_.pass(paging);
    declare(pass);
    pass.dispatch(gpu_.pipeline(shaders::shadow_want), gpu::cover(shoot.size, {2 * pixel_group, 2 * pixel_group}),
                  ShotConstants{shoot.open(pass)});
}

void Shadows::draw(Shoot& shoot) {
    Shot& shot = shoot.shot;
    {
        gpu::Pass pass = gpu_.pass(paging);
        want(pass, shot);
        shot.shadows.pages = pass.write(pages_);
        pass.dispatch(gpu_.pipeline(shaders::shadow_allot), {1}, ShotConstants{shoot.open(pass)});
    }
    const auto declare = [&](gpu::Pass& pass, bool draws) {
        read_tables(pass, shot);
        shot.shadows.lists = pass.read(lists_);
        if (draws) {
            shot.shadows.depths = pass.write(depths_);
        }
    };
    {
        gpu::Pass pass = gpu_.pass(drawing);
        declare(pass, true);
        pass.dispatch_indirect(gpu_.pipeline(shaders::shadow_wipe), {notes_, offsetof(ShadowNotes, wipe_groups)},
                               ShotConstants{shoot.open(pass)});
    }
    rasterizer_.draw(shoot, 0, std::cref(declare));
    stamp_ = shoot.scene.stamp();
}

void Shadows::read_tables(gpu::Pass& pass, Shot& shot) const {
    shot.shadows.maps = pass.read(maps_);
    name_notes(shot, pass.read(notes_));
}

void Shadows::read(gpu::Pass& pass, Shot& shot) const {
    read_tables(pass, shot);
    shot.shadows.depths = pass.read(depths_);
}

} // namespace ghost::scene

#include "scene/fixtures.hpp"

#include "base/error.hpp"

#include <utility>

namespace ghost::scene {

void Fixtures::add(const Fixture& fixture) {
    if (const auto* layer = std::get_if<Clouds>(&fixture); layer != nullptr && layer->thickness != 0) {
        if (clouds.thickness != 0 && !same_bits(clouds, *layer)) {
            fail("the scene has more than one scene.clouds");
        }
        clouds = *layer;
    } else if (const auto* mist = std::get_if<Haze>(&fixture); mist != nullptr && mist->density != 0) {
        if (haze.density != 0 && !same_bits(haze, *mist)) {
            fail("the scene has more than one scene.haze");
        }
        haze = *mist;
    } else if (const auto* grid = std::get_if<ProbeGrid>(&fixture)) {
        const std::uint32_t probes = grid->counts.x * grid->counts.y * grid->counts.z;
        if (grids.count == limits::probe_grids || grids.probes + probes > limits::probes) {
            fail("the scene has more than {} grids of probes, or more than {} probes in all", limits::probe_grids,
                 limits::probes);
        }
        grids.all[grids.count] = *grid;
        grids.all[grids.count++].first = std::exchange(grids.probes, grids.probes + probes);
    }
}

} // namespace ghost::scene

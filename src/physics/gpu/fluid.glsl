// Smoothed particle hydrodynamics, weakly compressible. Lengths are in spacings, and water at rest has a density of 1.
#ifndef PHYSICS_GPU_FLUID_GLSL
#define PHYSICS_GPU_FLUID_GLSL

#include "physics/gpu/tick.glsl"

#define NEIGHBOUR(body, nth)                                                                                           \
    WordsOut(constants.grains)                                                                                         \
        .at[(4 * grain_rows + (nth)) * (constants.bodies - constants.first_grain) + (body) - constants.first_grain]

const float smoothing = 1.8;

// Its slope does not vanish at 0, so grains do not pair up. Over a cubic lattice it sums to 1.
const float lattice_sum = 1.6454;
float weight_at(float apart) {
    const float left = max(1.0 - apart / smoothing, 0.0);
    return left * left * left / lattice_sum;
}
float slope_at(float apart) {
    const float left = max(1.0 - apart / smoothing, 0.0);
    return 3.0 * left * left / (smoothing * lattice_sum);
}

// A body stands in for the grains that it keeps away: gives the density that it adds, and the impulse that goes with
// it.
float wall_impulse(uvec2 pair, float gap, float mass, out float density) {
    const float spacing = 2.0 * PROGRESS(pair.x, push_row).w;
    const float radius = pair.y < constants.bodies ? PROGRESS(pair.y, push_row).w : 1e9;
    const float reach = 0.35, left = clamp(1.0 - gap / (reach * spacing), 0.0, 1.0);
    const float full = 0.078 * radius / (radius + 0.5 * spacing);
    density = full * left * left;
    return mass * GRAIN(pair.x, spot_row).w * (2.0 * full * left / reach) * spacing / constants.substep;
}

#endif

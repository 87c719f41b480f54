// Reusing rays between frames and between pixels (Ouyang and others, "ReSTIR GI: Path Resampling for Real-Time Path
// Tracing").
#ifndef SCENE_INDIRECT_RESERVOIR_GLSL
#define SCENE_INDIRECT_RESERVOIR_GLSL

#include "scene/indirect/likeness.glsl"
#include "scene/rays/ray.glsl"

WRITE_BUFFER(Reservoirs, Reservoir);
#define NOW(cell) Reservoirs(constants.now).at[(cell).y * constants.grid.x + (cell).x]

// A workgroup's rays lie together.
#define GROUP_INDEX (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x)
#define RAY_INDEX (GROUP_INDEX * pixel_group * pixel_group + gl_LocalInvocationIndex)

bool in_grid(ivec2 cell) { return all(lessThan(uvec2(cell), uvec2(constants.grid))); }

// How far apart cells lie at a point.
float width_at(vec3 position) {
    return footprint(SHOT.view, dot(SHOT.view.to_view.z, vec4(position, 1))) * float(constants.cell);
}

// The form factor to the chosen point, kept from 0 and from infinity.
float form_factor(Reservoir reservoir, vec3 position, vec3 normal, float width) {
    const vec3 offset = reservoir.chosen - position;
    const float square = dot(offset, offset) + 16.0 * width * width;
    const vec3 way = offset * inversesqrt(square);
    return (max(dot(way, normal), 0.0) + 0.1) * (abs(dot(way, unpack_direction(reservoir.chosen_normal))) + 0.1) /
           square;
}

// The reservoir's light as another point would gather it: the ratio of the targets, with the Jacobian of the shift.
vec3 shifted(Reservoir reservoir, vec3 position, vec3 normal, float width) {
    const float own = form_factor(reservoir, reservoir.position, unpack_direction(reservoir.normal), width);
    return reservoir.light * min(form_factor(reservoir, position, normal, width) / own, 3.0);
}

#endif

// Light from grids of probes, each of which also knows how far it sees, so that none lights through a wall (Majercik
// and others, "Dynamic Diffuse Global Illumination with Ray-Traced Irradiance Fields").
#ifndef SCENE_INDIRECT_PROBES_GLSL
#define SCENE_INDIRECT_PROBES_GLSL

#include "scene/shot.glsl"

READ_BUFFER(ProbeGrids, ProbeGrid);
#define PROBE_GRID(index) ProbeGrids(SHOT.probes.grids).at[min(index, max(SHOT.probes.count, 1) - 1)]

ivec2 tile_of(uint probe) { return ivec2(probe % probe_columns, probe / probe_columns) * int(probe_side); }

// The outermost texels' centres lie on the seams.
vec4 probe_towards(ReadImage atlas, uint probe, vec3 way) {
    const vec2 texel = (unpackSnorm2x16(pack_direction(way)) * 0.5 + 0.5) * float(probe_side - 1) + 0.5;
    return sample_image(atlas, linear_clamp, (vec2(tile_of(probe)) + texel) / vec2(read_size(atlas)));
}

vec3 grid_light(ProbeGrid grid, vec3 position, vec3 normal, vec3 to_eye) {
    const vec3 point = position + (normal * 0.14 + to_eye * 0.06) * min(grid.step.x, min(grid.step.y, grid.step.z));
    const vec3 place = clamp((point - grid.low) / grid.step, vec3(0), vec3(grid.counts - 1));
    vec4 sum = vec4(0);
    for (uint corner = 0; corner < 8; ++corner) {
        const uvec3 past = uvec3(corner, corner >> 1, corner >> 2) & 1;
        const uvec3 at = min(uvec3(place) + past, grid.counts - 1);
        const uint probe = grid.first + (at.z * grid.counts.y + at.y) * grid.counts.x + at.x;
        const vec3 offset = point - (grid.low + vec3(at) * grid.step);
        const vec3 away = safe_normalize(offset, normal);
        const vec4 light = probe_towards(SHOT.probes.light, probe, normal);
        const vec2 sees = probe_towards(SHOT.probes.distances, probe, away).xy;
        const float variance = max(sees.y - sees.x * sees.x, 1e-4);
        const float beyond = max(length(offset) / length(grid.step) - sees.x, 0.0);
        const float seen = variance / (variance + beyond * beyond), ahead = 0.5 - 0.5 * dot(away, normal);
        const vec3 near = mix(1.0 - fract(place), fract(place), vec3(past)) + 1e-3;
        sum += vec4(light.rgb, 1) * (near.x * near.y * near.z * (light.a * seen * seen * (ahead * ahead + 0.1) + 1e-7));
    }
    return sum.rgb / sum.a;
}

// What a matt surface gathers. The first grid that holds the point has it, and each fades out over half a step.
vec3 probe_light(vec3 position, vec3 normal, vec3 to_eye, vec3 otherwise) {
    vec4 sum = vec4(0);
    for (uint index = 0; index < SHOT.probes.count && sum.a < 1.0; ++index) {
        const ProbeGrid grid = PROBE_GRID(index);
        const vec3 halves = 0.5 * vec3(grid.counts);
        const vec3 outside = abs((position - grid.low) / grid.step + 0.5 - halves) - halves;
        const float share = 1.0 - smoothstep(0.05, 0.55, max(outside.x, max(outside.y, outside.z)));
        if (share > 0.0) {
            sum += vec4(grid_light(grid, position, normal, to_eye), 1) * (share * (1.0 - sum.a));
        }
    }
    return sum.rgb + otherwise * (1.0 - sum.a);
}

#endif

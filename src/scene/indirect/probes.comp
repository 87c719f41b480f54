// A workgroup aims one probe's rays, and later turns what they found into its tile. The rays are the same every time,
// so a probe neither flickers nor needs a past.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = probe_side, local_size_y = probe_side) in;
CONSTANTS(ProbeConstants);

#include "scene/indirect/probes.glsl"
#include "scene/rays/ray.glsl"
#include "scene/shot.glsl"

shared vec4 ways[most_probe_rays]; // With how far it went, in diagonals of the grid's cells.
shared vec4 lights[most_probe_rays];

void main() {
    const uint probe = gl_WorkGroupID.x, ray = gl_LocalInvocationIndex, index = probe * constants.rays + ray;
    ProbeGrid grid = PROBE_GRID(0);
    for (uint next = 1; next < SHOT.probes.count; ++next) {
        grid = PROBE_GRID(next).first <= probe ? PROBE_GRID(next) : grid;
    }
    const uint own = probe - grid.first;
    const vec3 from =
        grid.low +
        vec3(uvec3(own, own / grid.counts.x, own / (grid.counts.x * grid.counts.y)) % grid.counts) * grid.step;
    const vec3 way = way_around(normalize(vec3(0.3, 0.9, 0.2)), 1.0 - (2.0 * float(ray) + 1.0) / float(constants.rays),
                                fract(float(ray) * 0.618034));
    if (constants.light == absent) {
        if (ray < constants.rays) {
            RAY(index) = make_ray(from, way, 1.0, 1.0, no_claim);
        }
        return;
    }
    if (ray < constants.rays) {
        const Found found = FOUND(index);
        ways[ray] = vec4(way, min(distance(found.position, from) / length(grid.step), 1.5));
        lights[ray] = vec4(light_of(found), unpack_light(found.light).a);
    }
    barrier();
    const vec3 facing = unfold(vec2(gl_LocalInvocationID) * (2.0 / float(probe_side - 1)) - 1.0);
    vec4 light = vec4(0);
    vec3 distances = vec3(0);
    float backs = 0.0;
    for (uint next = 0; next < constants.rays; ++next) {
        const vec4 other = ways[next % most_probe_rays], found = lights[next % most_probe_rays];
        const float cosine = max(dot(other.xyz, facing), 0.0);
        light += vec4(found.rgb, 1) * cosine;
        distances += vec3(other.w, other.w * other.w, 1) * exp2(0.25 * float(constants.rays) * (cosine - 1.0));
        backs += found.a / float(constants.rays);
    }
    const ivec2 texel = tile_of(probe) + ivec2(gl_LocalInvocationID);
    store(constants.light, texel, vec4(min(light.rgb / light.a, 60000.0), 1.0 - smoothstep(0.5, 0.7, backs)));
    store(constants.distances, texel, vec4(distances.xy / distances.z, 0, 0));
}

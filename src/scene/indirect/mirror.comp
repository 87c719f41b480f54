// Mirrors by rays: one from every other pixel, in a checkerboard that turns over on each frame. Each pixel then takes
// those around it that mirror alike, from further around as it is rougher. Nothing is kept but by anti-aliasing, so
// nothing lags.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = pixel_group, local_size_y = pixel_group) in;
CONSTANTS(MirrorConstants);

#include "scene/indirect/likeness.glsl"
#include "scene/post/screen.glsl"
#include "scene/rays/ray.glsl"
#include "scene/shading/surface.glsl"
#include "scene/shot.glsl"

bool has_ray(ivec2 pixel) { return (pixel.x + pixel.y + SHOT.pattern) % 2 == 0; }
bool mirrors(ivec2 pixel) { return load(constants.mirror, pixel).a < roughest_mirror; }

uint index_of(ivec2 pixel) {
    const uvec2 at = uvec2(pixel.x / 2, pixel.y), within = at % pixel_group, group = at / pixel_group;
    const uint across = (uint(SHOT.view.size.x) + 2 * pixel_group - 1) / (2 * pixel_group);
    return ((group.y * across + group.x) * pixel_group + within.y) * pixel_group + within.x;
}

// Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps".
vec3 microfacet(vec3 normal, vec3 to_eye, float alpha, vec2 noise) {
    const mat3 axes = axes_around(normal);
    const vec3 eye = normalize(to_eye * axes * vec3(alpha, alpha, 1));
    const vec3 between = eye + way_around(vec3(0, 0, 1), mix(1.0, -max(eye.z, 0.0), noise.x), noise.y);
    return safe_normalize(axes * (between * vec3(alpha, alpha, 1)), normal);
}

Ray aim(ivec2 pixel) {
    if (!in_picture(pixel) || !mirrors(pixel)) {
        return no_ray;
    }
    const uint64_t seen = seen_in(pixel);
    const Hit hit = find_hit(SHOT.view, vec2(pixel) + 0.5, seen);
    const float roughness = load(constants.mirror, pixel).a;
    const vec3 along = normalize(hit.ray), face_normal = facing_normal(hit);
    // The far tail of the lobe is left out: it is little light and much noise.
    const vec2 noise = even_noise(ivec2(pixel.x / 2, pixel.y), SHOT.pattern / 2).xy * vec2(0.99, 1);
    const vec3 way =
        reflect(along, microfacet(normalize(load(constants.normals, pixel).xyz), -along, roughness * roughness, noise));
    return make_ray(lifted(hit.position, face_normal, footprint(SHOT.view, z_at(SHOT.view, depth_of(seen)))),
                    way - 2.0 * min(dot(way, face_normal), 0.0) * face_normal, 1.0, roughness, strong_claim);
}

vec3 resolve(ivec2 pixel) {
    const mat2 golden = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);
    const float roughness = load(constants.mirror, pixel).a, alpha = roughness * roughness;
    const vec3 here = point_in(pixel), normal = load(constants.normals, pixel).xyz;
    const vec3 facing = move_vector(SHOT.view.to_view, normal);
    // Half of the blur that its lobe has anyway, which is less the nearer the mirrored thing is.
    const ivec2 own = ivec2(has_ray(pixel) || !in_picture(pixel ^ ivec2(1, 0)) ? pixel.x : pixel.x ^ 1, pixel.y);
    const float gone = distance(move_point(SHOT.view.to_view, FOUND(index_of(own)).position), here);
    const float radius = min(0.5 * alpha * gone / footprint(SHOT.view, here.z + gone), 0.015 * SHOT.view.size.y + 2.0);
    const float noise = noise_at(pixel);
    vec2 turn = vec2(cos(2.0 * pi * noise), sin(2.0 * pi * noise));
    vec4 sum = has_ray(pixel) ? vec4(light_of(FOUND(index_of(pixel))), 1) : vec4(0);
    for (int tap = has_ray(pixel) ? 4 : 0; tap < (radius > 1.0 ? 16 : 4); ++tap, turn = golden * turn) {
        ivec2 at = pixel + (tap < 4 ? ivec2(tap & 1, ~tap & 1) * ((tap & 2) - 1)
                                    : ivec2(round(turn * (radius * sqrt((float(tap) - 3.5) / 12.0)))));
        at.x += has_ray(at) ? 0 : (tap & 1) * 2 - 1;
        if (!in_picture(at) || !mirrors(at)) {
            continue;
        }
        const vec3 other = load(constants.normals, at).xyz;
        const float weight = (likeness(here, facing, point_in(at), facing, footprint(SHOT.view, here.z)) + 1e-4) /
                             (1.0 + dot(other - normal, other - normal) / (alpha * alpha + 1e-4) +
                              400.0 * pow(abs(load(constants.mirror, at).a - roughness) + 1e-6, 2.0));
        sum += vec4(light_of(FOUND(index_of(at))), 1) * (tap < 4 && radius > 1.0 ? 0.5 * weight : weight);
    }
    return sum.a > 0.0 ? sum.rgb / sum.a : vec3(-1);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID);
    if (constants.target == absent) {
        pixel.x = 2 * pixel.x + (has_ray(ivec2(0, pixel.y)) ? 0 : 1);
        RAY(index_of(pixel)) = aim(pixel);
    } else if (in_picture(pixel) && mirrors(pixel)) {
        store(constants.target, pixel, vec4(min(resolve(pixel), 60000.0), 0));
    }
}

// Making rays, and reading what they found.
#ifndef SCENE_RAYS_RAY_GLSL
#define SCENE_RAYS_RAY_GLSL

#include "scene/shot.glsl"

WRITE_BUFFER(RayList, Ray);
WRITE_BUFFER(FoundList, Found);
WRITE_BUFFER(StrikeList, Strike);
READ_BUFFER(RadiatorList, Radiators);

// Of the batch that the constants name, as `batch` and `count`.
#define RAY(index) RayList(constants.batch).at[index]
#define FOUND(index) FoundList(constants.batch + 32ul * constants.count).at[index]
#define STRIKE(index) StrikeList(constants.batch + 64ul * constants.count).at[index]
#define RADIATORS RadiatorList(SHOT.rays.radiators).at[0]

const float endless = 1e9;
const float far_away = 1e5; // Where a ray that meets nothing is said to end.

// What a ray does for the surfels at its end: nothing, keep one alive, or also have that one's rays do so.
const uint no_claim = 0, weak_claim = 1, strong_claim = 2;

const Ray no_ray = Ray(vec3(0), 0.0, vec3(0), 0);

Ray make_ray(vec3 from, vec3 way, float weight, float roughness, uint claim) {
    return Ray(from, weight > 0.0 ? endless : 0.0, way,
               packHalf2x16(vec2(weight, 0)) | uint(roughness * 255.0) << 16 | claim << 24);
}

uvec2 pack_light(vec4 light) {
    light = mix(clamp(light, 0.0, 60000.0), vec4(0), isnan(light));
    return uvec2(packHalf2x16(light.rg), packHalf2x16(light.ba));
}
vec4 unpack_light(uvec2 bits) { return vec4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y)); }
vec3 light_of(Found found) { return unpack_light(found.light).rgb + unpack_light(found.bounced).rgb; }

float luminance(vec3 light) { return dot(light, vec3(0.2126, 0.7152, 0.0722)); }

// Jarzynski and Olano's pcg3d, from 0 to 1.
vec3 random3(uvec3 seed) {
    seed = seed * 1664525u + 1013904223u;
    for (int round = 0; round < 2; ++round) {
        seed.x += seed.y * seed.z;
        seed.y += seed.z * seed.x;
        seed.z += seed.x * seed.y;
        seed ^= round == 0 ? seed >> 16 : uvec3(0);
    }
    return vec3(seed >> 8) / 16777216.0;
}

// Roberts's sequence in three dimensions.
vec3 evenly(vec3 start, uint step) {
    return fract(start + vec3(uvec3(3518319155u, 2882110345u, 2360945575u) * step >> 8) / 16777216.0);
}

// Three numbers that neighbours spread evenly, as do the frames of one pixel.
vec3 even_noise(ivec2 pixel, uint frame) {
    const uvec2 at = uvec2(pixel);
    return evenly(evenly(random3(uvec3(at / 4, 0)), at.x % 4 * 4 + at.y % 4).yzx, frame);
}

// Its third column is the axis (Duff and others, "Building an Orthonormal Basis, Revisited").
mat3 axes_around(vec3 axis) {
    const float side = axis.z >= 0.0 ? 1.0 : -1.0;
    const float a = -1.0 / (side + axis.z), b = axis.x * axis.y * a;
    return mat3(1.0 + side * axis.x * axis.x * a, side * b, -side * axis.x, b, side + axis.y * axis.y * a, -axis.y,
                axis);
}

vec3 way_around(vec3 axis, float cosine, float turn) {
    const float sine = sqrt(max(1.0 - cosine * cosine, 0.0));
    return axes_around(axis) * vec3(sine * cos(2.0 * pi * turn), sine * sin(2.0 * pi * turn), cosine);
}

// A parallel view whose pixel at (0, 0) is this ray, so that what finds a pixel's surface finds a ray's.
View view_along(vec3 from, vec3 way, float width) {
    const mat3 axes = axes_around(way);
    const vec3 shift = -from * axes;
    return View(Affine(vec4(axes[0], shift.x), vec4(axes[1], shift.y), vec4(axes[2], shift.z)), vec2(0), vec2(1),
                1.0 / max(width, 1e-6), 0.0, endless, 1, vec2(0), vec2(0));
}

// Off a surface, by more than its level of detail may stray from the one that rays meet. A pixel is `width` there.
vec3 lifted(vec3 position, vec3 face_normal, float width) {
    return position + face_normal * ((0.1 + SHOT.lod_error) * width + 4e-6 * dot(abs(position), vec3(1)));
}

#define RADIATOR(index) RADIATORS.all[(index) % most_radiators]

// About the light that a radiator gives. `faces` is in proportion to the solid angles of the three that may be seen.
float worth_of(uint radiator, vec3 from, vec3 normal, out vec3 faces) {
    faces = max(abs(move_point(RADIATOR(radiator).to_box, from)) - 1.0, 0.0);
    const vec3 offset = origin_of(RADIATOR(radiator).to_world) - from;
    const float radius = RADIATOR(radiator).radius, per_distance = inversesqrt(dot(offset, offset) + radius * radius);
    const float solid =
        4.0 * RADIATOR(radiator).volume * dot(faces, vec3(1)) * per_distance * per_distance * per_distance;
    const float worth = RADIATOR(radiator).brightness * min(solid / pi, 1.0) *
                        clamp((dot(offset, normal) + 0.5 * radius) * per_distance, 0.0, 1.0);
    return worth > 0.0 ? worth : 0.0;
}

// To a point of its box. `noise.z` picks the face.
vec3 way_to(uint radiator, vec3 from, vec3 faces, vec3 noise) {
    const float picked = noise.z * dot(faces, vec3(1));
    const vec3 sides = sign(move_point(RADIATOR(radiator).to_box, from));
    const vec2 on = noise.xy * 1.998 - 0.999;
    const vec3 point = picked < faces.x             ? vec3(sides.x, on)
                       : picked < faces.x + faces.y ? vec3(on.x, sides.y, on.y)
                                                    : vec3(on, sides.z);
    return normalize(move_point(RADIATOR(radiator).to_world, point) - from);
}

// How likely that way is, for each steradian.
float density_of(uint radiator, vec3 from, vec3 faces, vec3 way) {
    const vec3 start = move_point(RADIATOR(radiator).to_box, from), along = move_vector(RADIATOR(radiator).to_box, way);
    const vec3 per_along = 1.0 / mix(along, vec3(1e-20), lessThan(abs(along), vec3(1e-20)));
    const vec3 enters = -start * per_along - abs(per_along), leaves = -start * per_along + abs(per_along);
    const float near = max(enters.x, max(enters.y, enters.z));
    return near > 0.0 && near <= min(leaves.x, min(leaves.y, leaves.z))
               ? near * near * near / (4.0 * RADIATOR(radiator).volume * dot(faces, vec3(1)))
               : 0.0;
}

// A ray for the light that a matt surface gathers. Some go by the cosine, and some are aimed at what glows.
Ray gathering_ray(vec3 from, vec3 normal, vec3 face_normal, vec3 noise, uint claim) {
    vec3 faces;
    float total = 0.0;
    for (uint radiator = 0; radiator < RADIATORS.count; ++radiator) {
        total += worth_of(radiator, from, normal, faces);
    }
    const float per_total = 0.6 / (total + 0.05);
    vec3 way = way_around(normal, sqrt(1.0 - noise.x), noise.y);
    for (uint radiator = 0; radiator < RADIATORS.count && noise.z >= 0.0; ++radiator) {
        const float chance = worth_of(radiator, from, normal, faces) * per_total;
        if (noise.z < chance) {
            way = way_to(radiator, from, faces, vec3(noise.xy, noise.z / chance));
        }
        noise.z -= chance;
    }
    const float wanted = max(dot(way, normal), 0.0) / pi;
    float density = (1.0 - total * per_total) * wanted;
    for (uint radiator = 0; radiator < RADIATORS.count; ++radiator) {
        const float chance = worth_of(radiator, from, normal, faces) * per_total;
        density += chance > 0.0 ? chance * density_of(radiator, from, faces, way) : 0.0;
    }
    // A smoothed or mapped normal may send it under the surface.
    return make_ray(from, way - 2.0 * min(dot(way, face_normal), 0.0) * face_normal, wanted / max(density, 1e-9), 1.0,
                    claim);
}

#endif

// Declare the constants, with the address `shot` among them, before including this.
#ifndef SCENE_SHOT_GLSL
#define SCENE_SHOT_GLSL

#include "scene/shot.h"
#include "scene/view.glsl"

layout(buffer_reference, scalar, buffer_reference_align = 16) restrict readonly buffer ShotIn { Shot at; };
BUFFER_(readonly, Visibility, uint64_t, 8);

#define SHOT ShotIn(constants.shot).at
#define INSTANCE(index) Instances(SHOT.instances).at[index]
#define MESH(index) Meshes(SHOT.meshes).at[index]
#define MATERIAL(index) Materials(SHOT.materials).at[index]
#define LIGHT(index) Lights(SHOT.lights).at[index]

Vertices vertices_of(uint instance) {
    return Vertices((INSTANCE(instance).flags & is_deformed) != 0
                        ? SHOT.deformed + 16ul * INSTANCE(instance).first_vertex
                        : MESH(INSTANCE(instance).mesh).vertices);
}

// How a sprite lies in a view: the way that is up it, in view space, and its width and height.
vec4 sprite_in(View view, Affine m) {
    const float width = length(vec3(m.x.x, m.y.x, m.z.x));
    const vec2 streak = move_vector(view.to_view, vec3(m.x.y, m.y.y, m.z.y)).xy;
    return vec4(length(streak) > 1e-5 * width ? normalize(streak) : vec2(0, -1), width, width + length(streak));
}

// The instance's transform, as this view has it.
Affine world_in(View view, uint instance) {
    const Affine m = INSTANCE(instance).world;
    if ((INSTANCE(instance).flags & is_sprite) == 0) {
        return m;
    }
    const vec4 sprite = sprite_in(view, m);
    return from_columns(turn_back(view.to_view, vec3(-sprite.y, sprite.x, 0)) * sprite.z,
                        turn_back(view.to_view, vec3(sprite.xy, 0)) * sprite.w, -view.to_view.z.xyz * sprite.z,
                        origin_of(m));
}

uint64_t id_of(uint instance, uint triangle) { return (uint64_t(instance) << SHOT.triangle_bits) | triangle; }
uint instance_of(uint64_t seen) {
    return min(uint((seen & ((1ul << id_bits) - 1)) >> SHOT.triangle_bits), max(SHOT.instance_count, 1) - 1);
}
uint triangle_of(uint64_t seen) { return uint(seen) & ((1u << SHOT.triangle_bits) - 1); }

// A depth is a float from 0 to 1, whose top two bits are clear.
uint64_t seen_at(float depth, uint64_t id) {
    return (uint64_t(floatBitsToUint(clamp(depth, 1e-30, 1.0)) >> (30 - depth_bits)) << id_bits) | id;
}
float depth_of(uint64_t seen) { return uintBitsToFloat(uint(seen >> id_bits) << (30 - depth_bits)); }

// From 0 to 1: Jimenez's interleaved gradient noise, which differs on each picture that anti-aliasing averages.
float noise_at(ivec2 pixel) {
    return fract(52.9829189 *
                 fract(dot(vec2(pixel) + 5.588238 * float(SHOT.pattern % 64), vec2(0.06711056, 0.00583715))));
}

uint pixel_index(ivec2 pixel) { return pixel.y * uint(SHOT.view.size.x) + pixel.x; }
uint64_t seen_in(ivec2 pixel) { return Visibility(SHOT.visibility).at[pixel_index(pixel)]; }
bool in_picture(ivec2 pixel) { return all(lessThan(uvec2(pixel), uvec2(SHOT.view.size))); }

#endif

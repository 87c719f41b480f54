// A decal is found like a light. It paints what is in its box, whose half sides are its two cosines and its radius.
#ifndef SCENE_SHADING_DECALS_GLSL
#define SCENE_SHADING_DECALS_GLSL

#include "scene/shading/light_masks.glsl"
#include "scene/shading/surface.glsl"

void paint_decal(inout Surface surface, Light box, float width) {
    const vec3 halves = vec3(box.cos_inner, box.cos_outer, box.radius);
    const vec3 inside =
        (surface.position - box.position) * mat3(box.right, cross(box.direction, box.right), box.direction) / halves;
    const float facing = -dot(surface.face_normal, box.direction);
    if (!all(lessThan(abs(inside), vec3(1))) || facing <= 0.0) {
        return;
    }
    const vec4 texel =
        box.gobo == absent ? vec4(1) : projected(box.gobo, inside.xy * 0.5 + 0.5, 0.5 * width / halves.xy);
    const float share = box.opacity * smoothstep(0.0, 0.25, facing);
    surface.color = surface.color * (1.0 - texel.a * share) + texel.rgb * box.color * share;
    surface.metallic *= 1.0 - texel.a * share;
}

void paint_decals(inout Surface surface, ivec2 pixel, float z) {
    const uvec3 lines = light_lines(pixel, z);
    for (uint word = 0; word < light_words() && SHOT.decals != 0; ++word) {
        for (uint bits = light_word(decal_line(), word) & lights_near(lines, word); bits != 0; bits &= bits - 1) {
            paint_decal(surface, light_at(word, bits), footprint(SHOT.view, z));
        }
    }
}

#endif

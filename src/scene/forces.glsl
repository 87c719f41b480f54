// The fields that scene.force makes.
#ifndef SCENE_FORCES_GLSL
#define SCENE_FORCES_GLSL

#include "scene/records.glsl"

// No component depends on its own axis, so it neither gathers nor thins what it carries.
vec3 turbulence(vec3 point, float time) {
    const mat3 turn = mat3(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64);
    mat3 frame = turn;
    vec3 sum = vec3(0);
    [[unroll]] for (int octave = 0; octave < 3; ++octave) {
        const vec3 p = frame * point * exp2(float(octave) * 0.9) + float(octave) * 1.7;
        sum += (sin(p.yzx + time * float(octave + 1)) + cos(p.zxy * 1.3 - time)) * frame * exp2(-1.0 - float(octave));
        frame = turn * frame;
    }
    return sum;
}

// The acceleration at a point, if the light is a force. It fades to nothing at its range.
vec3 push_of(Light force, vec3 position, float time) {
    const vec3 offset = force.position - position;
    const float reach = dot(offset, offset) / (force.range * force.range);
    if (force.kind <= decal || !(reach < 1.0)) {
        return vec3(0);
    }
    const vec3 way = force.kind == wind_force         ? force.direction
                     : force.kind == attracting_force ? safe_normalize(offset, vec3(0))
                     : force.kind == vortex_force
                         ? safe_normalize(cross(offset, force.direction), vec3(0))
                         : turbulence(offset * (pi / force.radius), 2.0 * pi * fract(time * force.cos_inner));
    return way * (force.cos_outer * (1.0 - reach * reach));
}

#endif

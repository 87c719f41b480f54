// An output's map holds a ray for each pixel: two places of 20 bits, each beside a gain of 12.
#ifndef OUTPUT_MAP_GLSL
#define OUTPUT_MAP_GLSL

#include "output/optics.glsl"

uvec2 pack_ray(Ray ray) {
    return uvec2(ray.at * 1048575.0 + 0.5) << 12 | uvec2(vec2(ray.cover, ray.blend) * 4095.0 + 0.5);
}

Ray unpack_ray(uvec2 words) {
    const vec2 gains = vec2(words & 4095u) * (1.0 / 4095.0);
    return Ray(vec2(words >> 12) * (1.0 / 1048575.0), gains.x, gains.y);
}

#endif

// The lights that may reach a point: those whose bit is set in its column, its row and its slice of the picture.
#ifndef SCENE_SHADING_LIGHT_MASKS_GLSL
#define SCENE_SHADING_LIGHT_MASKS_GLSL

#include "scene/shot.glsl"

uvec2 light_cells() { return (uvec2(SHOT.view.size) + light_cell - 1) / light_cell; }
uint light_words() { return (SHOT.light_count + 31) / 32; }

// Slices deepen by 6% each from the near plane on, or evenly if the view is parallel.
uint light_slice(float z) {
    const float depth = depth_at(SHOT.view, max(z, SHOT.view.near));
    const float slice = SHOT.view.parallel != 0 ? (1.0 - depth) * float(light_slices) : -12.0 * log2(depth);
    return uint(clamp(slice, 0.0, float(light_slices - 1)));
}

// The masks are lines of words: the columns, the rows, the slices, and one for each of the kinds below.
uvec3 light_lines(ivec2 pixel, float z) {
    const uvec2 cells = light_cells();
    return uvec3(uvec2(pixel) / light_cell, light_slice(z)) + uvec3(0, cells.x, cells.x + cells.y);
}

uint shadowed_line() { return light_cells().x + light_cells().y + light_slices; }
uint ambient_line() { return shadowed_line() + 1; } // These are in no column, row or slice.
uint decal_line() { return shadowed_line() + 2; }

// That of a word's lowest bit.
Light light_at(uint word, uint bits) { return LIGHT(min(word * 32 + findLSB(bits), max(SHOT.light_count, 1) - 1)); }

// A gobo or a decal, premultiplied, and transparent outside its square. A pixel is `width` of that.
vec4 projected(uint texture, vec2 uv, vec2 width) {
    const uint image = Textures(SHOT.textures).at[texture].image;
    return textureGrad(nonuniformEXT(sampler2D(read_images[nonuniformEXT(image)], samplers[linear_border])), uv,
                       vec2(width.x, 0), vec2(0, width.y));
}

uint light_word(uint line, uint word) {
    return Words(SHOT.light_masks).at[line * light_words() + min(word, light_words() - 1)];
}

uint lights_near(uvec3 lines, uint word) {
    return light_word(lines.x, word) & light_word(lines.y, word) & light_word(lines.z, word);
}

// The share of a light's colour that arrives, shadows and gobos aside, and from which way.
float arriving(Light light, vec3 position, out vec3 to_light, out float distance) {
    to_light = -light.direction;
    distance = 1.0;
    if (light.kind == sun_light) {
        return 1.0;
    }
    const vec3 offset = light.position - position;
    const float square = max(dot(offset, offset), 1e-12);
    to_light = offset * inversesqrt(square);
    distance = square * inversesqrt(square);
    const float reach = square / (light.range * light.range);
    const float window = max(1.0 - reach * reach, 0.0);
    const float cone =
        light.kind != spot_light
            ? 1.0
            : clamp((-dot(to_light, light.direction) - light.cos_outer) / max(light.cos_inner - light.cos_outer, 1e-4),
                    0.0, 1.0);
    return window * window * cone * cone / max(square, max(light.radius * light.radius, 1e-4));
}

// Half the width of a spot's frustum, one metre out. It is held to 85° from the axis.
float spot_slope(Light light) {
    const float cosine = clamp(light.cos_outer, 0.087, 0.999999);
    return sqrt(1.0 - cosine * cosine) / cosine;
}

#endif

// What the kernels that image/recipe.cpp writes are made of. They define BLOCK: each thread draws BLOCK × BLOCK pixels.
#include "image/pixel.glsl"

layout(local_size_x = kernel_group_width, local_size_y = kernel_group_height) in;

BUFFER_(restrict readonly, Words, uvec4, 16);

uvec4 words(int index) { return Words(constants.words).at[index]; }

// Each of a thread's pixels is beside those of its neighbours. One beyond the image repeats the last one inside it,
// which spares the kernel any branch of its own.
Pixel pixel_at(int which) {
    uvec2 tile = gl_WorkGroupID.xy * BLOCK + uvec2(which % BLOCK, which / BLOCK);
    ivec2 index = min(ivec2(tile * gl_WorkGroupSize.xy + gl_LocalInvocationID.xy), constants.size - 1);
    vec2 centre = vec2(index) + 0.5;
    vec2 position = (centre - 0.5 * vec2(constants.size)) * vec2(constants.texel.y, -constants.texel.y);
    return Pixel(index, centre * constants.texel, position);
}

vec4 unpacked(uint red_green, uint blue_alpha) { return vec4(unpackHalf2x16(red_green), unpackHalf2x16(blue_alpha)); }

// Also done before a store, because devices round those in different ways. NVIDIA's compiler drops a conversion to
// halves and straight back, so the bits are touched in between.
vec4 rounded(vec4 color) {
    return unpacked(packHalf2x16(color.rg) | constants.zero, packHalf2x16(color.ba) | constants.zero);
}

Linear read_stretched(Pixel at, ReadImage image) {
    return read_box(Sampled(image, vec2(read_size(image))), linear_clamp, at.uv, constants.texel, 16);
}

vec4 read_any(Pixel at, uint how, uint first, uint second, bool encoded) {
    if ((how & operand_constant) != 0) {
        return unpacked(first, second);
    }
    vec4 color = (how & operand_stretched) != 0 ? read_stretched(at, first) : load(first, at.index);
    if (((how & operand_encoded) != 0) != encoded) {
        color = encoded ? to_encoded(color) : to_linear(color);
    }
    return color;
}

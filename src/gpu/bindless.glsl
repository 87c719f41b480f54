// What every shader includes first:
//
//     #version 460
//     #extension GL_GOOGLE_include_directive : require
//     #include "gpu/bindless.glsl"
//
// The functions take an image that is the same for a whole workgroup. For one that is not, index a table with
// nonuniformEXT.
#ifndef GPU_BINDLESS_GLSL
#define GPU_BINDLESS_GLSL

#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_scalar_block_layout : require

#include "gpu/shared.h"

layout(set = 0, binding = 0) uniform texture2D read_images[];
layout(set = 0, binding = 0) uniform texture3D read_volumes[];
layout(set = 0, binding = 0) uniform textureCube read_cubes[];
layout(set = 0, binding = 0) uniform utexture2D read_uints[];
layout(set = 0, binding = 1) uniform writeonly image2D write_images[];
layout(set = 0, binding = 1) uniform writeonly image3D write_volumes[];
layout(set = 0, binding = 1) uniform writeonly image2DArray write_cubes[]; // A layer for each face.
layout(set = 0, binding = 1) uniform writeonly uimage2D write_uints[];
layout(set = 0, binding = 2) uniform sampler samplers[11];

// Indices of `samplers`. The linear ones also blend between mip levels. Outside the image, `border` is transparent.
const uint linear_clamp = 0, linear_repeat = 1, linear_mirror = 2, linear_border = 3;
const uint nearest_clamp = 4, nearest_repeat = 5, nearest_mirror = 6, nearest_border = 7;
const uint aniso_clamp = 8, aniso_repeat = 9, aniso_mirror = 10;

// Declares the struct given to Pass::dispatch, as `constants`.
#define CONSTANTS(Type)                                                                                                \
    layout(push_constant, scalar) uniform Constants_ { Type constants; }

// Declare a reference to an array: after READ_BUFFER(Shapes, Shape), an element is `Shapes(address).at[i]`.
// The address must be a multiple of `alignment` bytes; those of Gpu and Pass are multiples of 16.
#define BUFFER_(access, Name, Type, alignment)                                                                         \
    layout(buffer_reference, scalar, buffer_reference_align = alignment) access buffer Name { Type at[]; }
#define READ_BUFFER(Name, Type) BUFFER_(readonly, Name, Type, 16)
#define WRITE_BUFFER(Name, Type) BUFFER_(, Name, Type, 16)

ivec2 read_size(ReadImage image) { return textureSize(read_images[image], 0); }
ivec2 write_size(WriteImage image) { return imageSize(write_images[image]); }

// The pixel must be inside the image.
vec4 load(ReadImage image, ivec2 pixel) { return texelFetch(read_images[image], pixel, 0); }
void store(WriteImage image, ivec2 pixel, vec4 value) { imageStore(write_images[image], pixel, value); }

vec4 sample_image(ReadImage image, uint how, vec2 uv, float level) {
    return textureLod(sampler2D(read_images[image], samplers[how]), uv, level);
}
vec4 sample_image(ReadImage image, uint how, vec2 uv) { return sample_image(image, how, uv, 0.0); }

vec4 sample_volume(ReadImage image, uint how, vec3 uvw) {
    return textureLod(sampler3D(read_volumes[image], samplers[how]), uvw, 0.0);
}

#endif

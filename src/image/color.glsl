#ifndef IMAGE_COLOR_GLSL
#define IMAGE_COLOR_GLSL

#include "gpu/color.glsl"

// Rec. 709.
float luma(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

#endif

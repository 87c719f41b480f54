// Hands the large triangles to the hardware. They are clipped and snapped already, so it covers what compute would.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/raster/constants.h"
#include "scene/records.glsl"

CONSTANTS(RasterConstants);
READ_BUFFER(Larges, Triangle);

#include "scene/shot.glsl"

layout(location = 0) flat out uint entry;

void main() {
    entry = gl_VertexIndex / 3;
    const Triangle t = Larges(constants.larges).at[entry];
    const uint corner = gl_VertexIndex % 3;
    const vec2 pixel = vec2(corner == 0 ? t.a : corner == 1 ? t.b : t.c) / float(subpixels);
    gl_Position = vec4(clamp((2.0 * pixel - SHOT.view.size) / SHOT.view.size, -1.0, 1.0), 0.5, 1.0);
}

#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/raster/target.glsl"
#include "scene/raster/triangle.glsl"

layout(location = 0) flat in uint entry;

void main() {
    const Triangle t = Larges(constants.larges).at[entry];
    cover(t, slope_of(t), ivec2(gl_FragCoord.xy));
}

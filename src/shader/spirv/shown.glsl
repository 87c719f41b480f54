#ifndef SHADER_SPIRV_SHOWN_GLSL
#define SHADER_SPIRV_SHOWN_GLSL

#include "gpu/color.glsl"

// What a host's 8-bit picture would hold, less the rounding.
Encoded displayable(const Encoded color) { return clamp(mix(color, vec4(0.0), isnan(color)), 0.0, 1.0); }

Linear shown(const Encoded color, const bool opaque) {
    return to_linear(displayable(vec4(color.rgb, opaque ? 1.0 : color.a)));
}

#endif

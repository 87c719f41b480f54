// The two forms of a colour. Neither is clamped: the sRGB curve carries on above 1, and is straight below 0.
#ifndef GPU_COLOR_GLSL
#define GPU_COLOR_GLSL

#define Linear vec4  // Linear light, premultiplied.
#define Encoded vec4 // sRGB with straight alpha, as a colour picker shows it.

vec3 srgb_encode(vec3 light) {
    return mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, light * 12.92, lessThanEqual(light, vec3(0.0031308)));
}

vec3 srgb_decode(vec3 code) {
    vec3 curve = pow(code * (1.0 / 1.055) + 0.055 / 1.055, vec3(2.4));
    return mix(curve, code * (1.0 / 12.92), lessThanEqual(code, vec3(0.04045)));
}

vec3 unpremultiplied(Linear color) { return color.rgb * (color.a > 0.0 ? 1.0 / color.a : 0.0); }

Encoded to_encoded(Linear color) { return vec4(srgb_encode(unpremultiplied(color)), color.a); }
Linear to_linear(Encoded color) { return vec4(srgb_decode(color.rgb) * color.a, color.a); }

#endif

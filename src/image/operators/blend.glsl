// The modes of the W3C's "Compositing and Blending Level 1", and two more that paint programs have.

float blend_luminosity(vec3 c) { return dot(c, vec3(0.3, 0.59, 0.11)); }
float blend_least(vec3 c) { return min(c.r, min(c.g, c.b)); }
float blend_most(vec3 c) { return max(c.r, max(c.g, c.b)); }
float blend_saturation(vec3 c) { return blend_most(c) - blend_least(c); }

// The hue of a colour with this saturation and luminosity, made paler as far as it must be to fit.
vec3 blend_rebuilt(vec3 hue, float saturation, float luminosity) {
    vec3 chroma =
        (hue - blend_luminosity(hue)) * (blend_saturation(hue) > 1e-6 ? saturation / blend_saturation(hue) : 0.0);
    float room = min(luminosity / max(-blend_least(chroma), 1e-9), (1.0 - luminosity) / max(blend_most(chroma), 1e-9));
    return luminosity + chroma * min(room, 1.0);
}

vec3 blend_hard_light(vec3 a, vec3 b) {
    return mix(2.0 * a * b, 1.0 - 2.0 * (1.0 - a) * (1.0 - b), greaterThan(b, vec3(0.5)));
}

vec3 blend_soft_light(vec3 a, vec3 b) {
    vec3 lifted = mix(((16.0 * a - 12.0) * a + 4.0) * a, sqrt(a), greaterThan(a, vec3(0.25)));
    return a + (2.0 * b - 1.0) * mix(a * (1.0 - a), lifted - a, greaterThan(b, vec3(0.5)));
}

vec3 blend_quotient(vec3 a, vec3 b) { return min(a / max(b, 1e-9), 1.0); }

// In the order of image.blend's modes after "over" and "add".
vec3 blend_colors(vec3 a, vec3 b, int mode) {
    switch (mode) {
    case 0:
        return a * b;
    case 1:
        return a + b - a * b;
    case 2:
        return blend_hard_light(b, a);
    case 3:
        return min(a, b);
    case 4:
        return max(a, b);
    case 5:
        return blend_quotient(a, 1.0 - b);
    case 6:
        return 1.0 - blend_quotient(1.0 - a, b);
    case 7:
        return blend_hard_light(a, b);
    case 8:
        return blend_soft_light(a, b);
    case 9:
        return abs(a - b);
    case 10:
        return a + b - 2.0 * a * b;
    case 11:
        return max(a - b, 0.0);
    case 12:
        return blend_quotient(a, b);
    }
    // Hue, saturation, color and luminosity each take some of the three from b.
    return blend_rebuilt(mode == 13 || mode == 15 ? b : a, blend_saturation(mode == 14 || mode == 15 ? b : a),
                         blend_luminosity(mode == 16 ? b : a));
}

BULKY Encoded blend(Pixel at, Encoded a, Encoded b, float opacity, int mode) {
    vec3 top = mix(b.rgb, blend_colors(clamp(a.rgb, 0.0, 1.0), clamp(b.rgb, 0.0, 1.0), mode), a.a);
    return mix_encoded(a, vec4(top, 1.0), b.a * opacity);
}

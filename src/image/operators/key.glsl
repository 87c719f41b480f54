// Scaled so that a primary is about 0.6 from grey.
vec3 key_chroma(vec3 color) { return (color - luma(color)) * 0.57735; }

Encoded key(Pixel at, Encoded image, bool by_luma, vec4 color, float tolerance, float softness, float spill) {
    vec3 chroma = key_chroma(image.rgb);
    vec3 keyed = key_chroma(color.rgb);
    float away = by_luma ? abs(luma(image.rgb - color.rgb)) : distance(chroma, keyed);
    float kept = soft_step(away - tolerance - 0.5 * softness, 1.0 / max(softness, 1e-6));
    // What stays loses the part of its chroma that points at the key.
    float share = by_luma ? 0.0 : max(dot(chroma, keyed), 0.0) / max(dot(keyed, keyed), 1e-6);
    return vec4(max(image.rgb - clamp(spill, 0.0, 1.0) * share * (color.rgb - luma(color.rgb)), 0.0), image.a * kept);
}

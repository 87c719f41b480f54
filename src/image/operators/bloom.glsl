// Adds a glow of half the size. Over what is transparent, the glow is as opaque as it must be to carry its light.
Linear bloom(Pixel at, Linear image, Sampled glow, float intensity, vec4 tint) {
    const vec3 gain = to_linear(clamp(tint, vec4(0.0), vec4(vec3(100.0), 1.0))).rgb * max(intensity, 0.0);
    const vec3 light = read(glow, (vec2(at.index) + 0.5) * 0.5 / glow.size).rgb * gain;
    const float cover = min(max(light.r, max(light.g, light.b)), 1.0);
    return vec4(min(image.rgb + light, 65504.0), mix(image.a, 1.0, cover));
}

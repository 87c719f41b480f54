// `curve` is soft, filmic, reinhard or none.
Linear tone_map(Pixel at, Linear image, float gain, int curve) {
    vec3 light = clamp(unpremultiplied(image) * gain, 0.0, 65504.0);
    if (curve == 0) { // Straight up to the knee, and from there towards 1 with no kink.
        const float knee = 0.6;
        vec3 excess = max(light - knee, 0.0);
        light = min(light, knee) + excess / (1.0 + excess / (1.0 - knee));
    } else if (curve == 1) { // Narkowicz's fit to the ACES curve.
        light = min(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14), 1.0);
    } else if (curve == 2) {
        light /= 1.0 + light;
    }
    return vec4(light * image.a, image.a);
}

Linear vignette(Pixel at, Linear image, float amount, float radius, float softness, vec2 center) {
    // 1 in the corners, whatever the shape of the image.
    float away = length((at.position - center) * vec2(constants.per_aspect, 1.0)) * sqrt(2.0);
    float kept = 1.0 - clamp(amount, 0.0, 1.0) * soft_step(away - radius, 1.0 / max(softness, 1e-6));
    return vec4(image.rgb * kept * kept, image.a); // Squared, so that it looks as dark as it says.
}

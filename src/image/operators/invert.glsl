Encoded invert(Pixel at, Encoded image, float amount) {
    return vec4(mix(image.rgb, max(1.0 - image.rgb, 0.0), clamp(amount, 0.0, 1.0)), image.a);
}

// The light above a threshold. A parabola rounds the corner, from `knee` of the threshold below it to as far above.
Linear bloom_bright(Pixel at, Linear image, float threshold, float knee) {
    const float level = srgb_decode(vec3(clamp(threshold, 0.0, 100.0))).x;
    const float width = max(level * clamp(knee, 0.0, 1.0), 1e-6);
    const float brightness = max(image.r, max(image.g, image.b));
    const float into_knee = clamp(brightness - level + width, 0.0, 2.0 * width);
    const float excess = max(into_knee * into_knee / (4.0 * width), brightness - level);
    return image * min(excess / max(brightness, 1e-6), 1.0);
}

// The mean of four filtered reads, `spread` pixels to each side of the place that is `step` times as far in as this
// pixel. A NaN or an infinity counts as black, or it would grow into a square the size of the glow.
Linear bloom_soften(Pixel at, Sampled image, float step, float spread) {
    const vec2 center = (vec2(at.index) + 0.5) * step;
    const vec4 taps = (center.xyxy + vec4(-spread, -spread, spread, spread)) / image.size.xyxy;
    const vec4 mean =
        0.25 * (read(image, taps.xy) + read(image, taps.zy) + read(image, taps.xw) + read(image, taps.zw));
    // Blurs repeat the edge, which would flare as a spark crossed it.
    const bool edge = any(lessThan(min(center, image.size - center), vec2(step)));
    return mix(vec4(0.0), max(mean, 0.0), lessThanEqual(abs(mean), vec4(edge ? -1.0 : 65504.0)));
}

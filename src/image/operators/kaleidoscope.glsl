Linear kaleidoscope(Pixel at, Sampled image, int segments, float angle, vec2 center, vec2 source, float spin) {
    vec2 from = at.position - center;
    float count = max(segments, 1);
    float folded = (0.5 - abs(fract((angle_of(from) - fract(angle)) * count) - 0.5)) / count;
    return sample_image(image.image, linear_mirror, uv_of(source + length(from) * direction(folded + fract(spin))));
}

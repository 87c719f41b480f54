// `mode` is wrap, unwrap or tunnel.
Linear polar(Pixel at, Sampled image, int mode, vec2 center, float radius, float angle, float shift, int repeats) {
    if (mode == 1) {
        float distance = (1.0 - at.uv.y + shift) * radius;
        return read(image, uv_of(center + distance * direction(at.uv.x * repeats + fract(angle))));
    }
    vec2 from = at.position - center;
    float outward = mode == 0 ? length(from) / max(radius, 1e-6) : radius * 0.25 / max(length(from), 1e-4);
    vec2 uv = vec2(fract(angle_of(from) - fract(angle)) * repeats, 1.0 - outward + mod(shift, 2.0));
    return sample_image(image.image, linear_mirror, uv);
}

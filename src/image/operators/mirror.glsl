Linear mirror(Pixel at, Sampled image, float angle, vec2 center) {
    vec2 normal = direction(angle);
    return read(image, uv_of(at.position - 2.0 * max(dot(at.position - center, normal), 0.0) * normal));
}

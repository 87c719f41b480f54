// The corners are in uv, and `feather` in heights.
Linear crop(Pixel at, Linear image, vec2 low, vec2 high, float feather) {
    vec2 inside = min(at.uv - low, high - at.uv) * vec2(constants.size);
    vec2 cover = clamp((inside + 0.5) / max(feather * constants.size.y, 1.0), 0.0, 1.0);
    return all(lessThan(low, high)) ? image * cover.x * cover.y : vec4(0.0);
}

// `mode` is contain, cover or stretch.
Linear fit(Pixel at, Sampled image, int mode) {
    float wider = constants.aspect * image.size.y / image.size.x;
    vec2 zoom = mode == 2 ? vec2(1.0) : (wider > 1.0) == (mode == 0) ? vec2(wider, 1.0) : vec2(1.0, 1.0 / wider);
    vec2 uv = (at.uv - 0.5) * zoom + 0.5;
    vec2 box = constants.texel * zoom;
    vec2 cover = clamp(min(uv, 1.0 - uv) / box + 0.501, 0.0, 1.0);
    cover = mix(cover, vec2(0.0), lessThan(cover, vec2(0.002)));
    return read_box(image, linear_clamp, uv, box, 16) * cover.x * cover.y;
}

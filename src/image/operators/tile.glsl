Linear tile(Pixel at, Sampled image, vec2 count, vec2 offset, bool mirrored) {
    vec2 uv = uv_of(at.position - offset) * count;
    return read_box(image, mirrored ? linear_mirror : linear_repeat, mod(uv, 2.0), constants.texel * count, 8);
}

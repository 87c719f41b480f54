Linear pixelate(Pixel at, Sampled image, float size) {
    float side = max(size * constants.scale, 1.0);
    vec2 corner = floor((vec2(at.index) + 0.5) / side) * side;
    vec2 box = min(vec2(side), vec2(constants.size) - corner);
    return read_box(image, linear_clamp, (corner + 0.5 * box) * constants.texel, box * constants.texel, 4);
}

// Keeps the filter, which is `inset` cells wide to each side, within the cell.
vec4 sample_cell(ReadImage image, Atlas atlas, vec2 corner, vec2 within, vec2 inset, float level) {
    return sample_image(image, linear_clamp, (corner + clamp(within, inset, 1.0 - inset)) / atlas.grid, level);
}

Linear sprite_at(Atlas atlas, Shape shape, vec2 local) {
    const vec2 corner =
        vec2(bitfieldExtract(shape.flags, int(number_shift), column_bits), shape.flags >> (number_shift + column_bits));
    const vec2 per_pixel = 0.5 / shape.outline.half_size;
    const vec2 within = vec2(local.x, -local.y) * per_pixel + 0.5;
    const vec2 whole = atlas.whole_cell;
    const float shrunk = clamp(log2(max(whole.x * per_pixel.x, whole.y * per_pixel.y)), 0.0, 1.0);
    vec4 color = vec4(0.0);
    if (shrunk < 1.0) {
        color = sample_cell(atlas.whole, atlas, corner, within, 0.5 / whole, 0.0) * (1.0 - shrunk);
    }
    if (shrunk > 0.0) {
        const vec2 reduced = atlas.reduced_cell;
        const float deepest = float(findMSB(uint(min(reduced.x, reduced.y))));
        const float level = clamp(log2(max(reduced.x * per_pixel.x, reduced.y * per_pixel.y)), 0.0, deepest);
        const vec2 inset = min(0.5 * exp2(ceil(level)) / reduced, 0.5);
        color += sample_cell(atlas.reduced, atlas, corner, within, inset, level) * shrunk;
    }
    return color;
}

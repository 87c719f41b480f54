// Keeps the filter, which is `inset` cells wide to each side, within the cell.
vec4 sample_cell(ReadImage image, Atlas atlas, uint cell, vec2 within, vec2 inset, float level) {
    const vec2 corner = vec2(cell % atlas.grid.x, cell / atlas.grid.x);
    return sample_image(image, linear_clamp, (corner + clamp(within, inset, 1.0 - inset)) / vec2(atlas.grid), level);
}

Linear sprite_at(Atlas atlas, Shape shape, vec2 local) {
    const uint cell = shape.flags >> number_shift;
    const vec2 drawn = 2.0 * shape.outline.half_size;
    const vec2 within = vec2(local.x, -local.y) / drawn + 0.5;
    const vec2 whole = vec2(read_size(atlas.whole)) / vec2(atlas.grid);
    const float shrunk = clamp(log2(max(whole.x / drawn.x, whole.y / drawn.y)), 0.0, 1.0);
    vec4 color = vec4(0.0);
    if (shrunk < 1.0) {
        color = sample_cell(atlas.whole, atlas, cell, within, 0.5 / whole, 0.0) * (1.0 - shrunk);
    }
    if (shrunk > 0.0) {
        const vec2 reduced = vec2(read_size(atlas.reduced)) / vec2(atlas.grid);
        const float deepest = float(findMSB(uint(min(reduced.x, reduced.y) + 0.5)));
        const float level = clamp(log2(max(reduced.x / drawn.x, reduced.y / drawn.y)), 0.0, deepest);
        color += sample_cell(atlas.reduced, atlas, cell, within, min(0.5 * exp2(ceil(level)) / reduced, 0.5), level) * shrunk;
    }
    return color;
}

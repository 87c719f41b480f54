// `rows` undoes the turn and the scaling, and `edges` is the index of a sampler.
Linear transform(Pixel at, Sampled image, vec4 rows, vec2 from, vec2 to, int edges) {
    vec2 moved = at.position - to;
    return sample_image(image.image, edges, uv_of(vec2(dot(rows.xy, moved), dot(rows.zw, moved)) + from));
}

Linear split(Pixel at, Sampled image, float amount, vec2 offset, vec2 center) {
    vec2 apart = offset + (at.position - center) * amount;
    Linear red = read(image, uv_of(at.position - apart));
    Linear green = read(image, at.uv);
    Linear blue = read(image, uv_of(at.position + apart));
    return vec4(red.r, green.g, blue.b, max(red.a, max(green.a, blue.a)));
}

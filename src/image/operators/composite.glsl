// `hides` is the opacity for "over", and 0 for "add".
Linear composite(Pixel at, Linear a, Linear b, float opacity, float hides) {
    vec4 sum = a * (1.0 - b.a * hides) + b * opacity;
    return vec4(sum.rgb, min(sum.a, 1.0));
}

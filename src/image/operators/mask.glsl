// The last weight is of plain coverage. `response` is a factor and an offset.
Encoded mask(Pixel at, Encoded image, Encoded matte, vec4 weights, vec2 response) {
    float cover = clamp(dot(matte.rgb, weights.rgb) + weights.a, 0.0, 1.0) * matte.a;
    return vec4(image.rgb, image.a * (cover * response.x + response.y));
}

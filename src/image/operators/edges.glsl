// Sobel's operator on encoded values, for which a step from black to white gives 1.
BULKY Encoded edges(Pixel at, Sampled image, float strength, float width) {
    vec3 across = vec3(0.0);
    vec3 down = vec3(0.0);
    float alpha = 0.0;
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            Linear color = read(image, at.uv + vec2(x, y) * width * constants.scale * constants.texel);
            vec3 code = srgb_encode(color.rgb);
            across += code * float(x * (2 - abs(y)));
            down += code * float(y * (2 - abs(x)));
            alpha = max(alpha, color.a);
        }
    }
    return vec4(clamp(sqrt(across * across + down * down) * 0.25 * strength, 0.0, 1.0), alpha);
}

// What a screen or an 8-bit file takes, rounded here so that every device stores the same byte.
Linear display(Pixel at, Linear image, bool straight) {
    vec4 code = vec4(srgb_encode(straight ? unpremultiplied(image) : image.rgb), straight ? image.a : 1.0);
    code = mix(clamp(code, 0.0, 1.0), vec4(0.0), isnan(code));
    return floor(code * 255.0 + 0.5) * (1.0 / 255.0);
}

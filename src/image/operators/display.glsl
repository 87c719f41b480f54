// What a screen or an 8-bit file takes, rounded here so that every device stores the same byte.
Linear display(Pixel at, Linear image, bool straight) {
    vec4 code = vec4(srgb_encode(straight ? unpremultiplied(image) : image.rgb), straight ? image.a : 1.0);
    code = mix(clamp(code, 0.0, 1.0), vec4(0.0), isnan(code));
    // Half precision can leave a tie, such as that of 0.5, a little under, and it must still round up.
    code = floor(code * 255.0 + 0.54) * (1.0 / 255.0);
    return code.a > 0.0 ? code : vec4(0.0); // Or a trace of coverage, which varies by device, would show its colour.
}

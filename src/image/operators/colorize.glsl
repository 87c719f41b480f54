Encoded colorize(Pixel at, Encoded image, Ramp ramp, float shift) {
    float t = clamp(luma(image.rgb), 0.0, 1.0) + shift;
    Encoded color = ramp_at(ramp, shift != 0.0 ? fract(t) : t);
    return vec4(color.rgb, color.a * image.a);
}

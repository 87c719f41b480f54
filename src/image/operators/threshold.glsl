Encoded threshold(Pixel at, Encoded image, float level, float sharpness) {
    return vec4(vec3(soft_step(luma(image.rgb) - level, sharpness)), image.a);
}

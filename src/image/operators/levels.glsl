Encoded levels(Pixel at, Encoded image, float black, float gain, float exponent, float low, float span) {
    vec3 t = clamp((image.rgb - black) * gain, 0.0, 1.0);
    if (exponent != 1.0) {
        t = pow(t, vec3(exponent));
    }
    return vec4(t * span + low, image.a);
}

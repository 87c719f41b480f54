// The columns of a matrix.
Encoded hue(Pixel at, Encoded image, vec3 red, vec3 green, vec3 blue) {
    return vec4(max(mat3(red, green, blue) * image.rgb, 0.0), image.a);
}

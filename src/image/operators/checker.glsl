// The integral of a square wave that is 1 from 0 to 1 and -1 from 1 to 2.
vec2 checker_integral(vec2 x) { return 1.0 - abs(mod(x, 2.0) - 1.0); }

// The colours are linear. `axis` is as long as there are cells in a height.
Linear checker(Pixel at, vec4 a, vec4 b, vec2 center, vec2 axis) {
    vec2 from = at.position - center;
    vec2 cell = vec2(dot(from, axis), dot(from, vec2(-axis.y, axis.x)));
    float width = max(length(axis) * constants.texel.y, 1e-4);
    vec2 wave = (checker_integral(cell + 0.5 * width) - checker_integral(cell - 0.5 * width)) / width;
    // The scaling makes the inside of a cell exactly its colour, whatever the rounding above.
    return mix(b, a, clamp(0.5 + 0.501 * wave.x * wave.y, 0.0, 1.0));
}

// What feedback holds for the next frame.
Linear remember(Pixel at, Linear image) {
    // Tested as bits, which no compiler may assume to be finite.
    const uint exponent = 0x7f800000;
    if (any(equal(floatBitsToUint(image) & exponent, uvec4(exponent)))) {
        return vec4(0.0);
    }
    // Below the smallest normal half, a fading value would round back to itself for ever. The ceiling leaves a loop
    // that keeps adding light at white, where an overflow would make it flash.
    vec4 held = mix(image, vec4(0.0), lessThan(abs(image), vec4(1.0 / 16384.0)));
    return clamp(held, vec4(-4096.0, -4096.0, -4096.0, 0.0), vec4(4096.0, 4096.0, 4096.0, 1.0));
}

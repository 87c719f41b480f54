// Equal light in Gaussians of ever greater width falls off with the square of the distance, as glare in a lens does.
Linear bloom_merge(Pixel at, Linear first, Linear second, Linear third, Linear fourth) {
    return 0.25 * (first + second + third + fourth);
}

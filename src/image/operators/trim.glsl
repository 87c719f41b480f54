// The pixels from `low`, in uv, onwards.
Linear trim(Pixel at, Sampled image, vec2 low) {
    return load(image.image, min(at.index + ivec2(floor(low * image.size + 0.5)), ivec2(image.size) - 1));
}

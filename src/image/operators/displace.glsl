Linear displace(Pixel at, Sampled image, Encoded map, vec2 amount, int edges) {
    return sample_image(image.image, edges, uv_of(at.position - (2.0 * map.rg - 1.0) * map.a * amount));
}

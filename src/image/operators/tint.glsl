Linear tint(Pixel at, Linear image, vec4 factor) { return image * factor; }

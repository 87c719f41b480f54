// A picture file's texels, at their own size. They become premultiplied before anything filters them.
Encoded file(Pixel at, ReadImage texels) { return load(texels, ivec2(at.uv * vec2(read_size(texels)))); }

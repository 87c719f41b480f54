// The compositor hands this colour straight to whatever reads it at the same pixel, and draws it only for others.
Encoded solid(Pixel at, vec4 color) { return color; }

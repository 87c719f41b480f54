// The table holds the curves' entries and then the lattice's, in rows of 4096.
vec3 lut_entry(ReadImage table, int index) { return load(table, ivec2(index & 4095, index >> 12)).rgb; }

// In entries along each axis.
vec3 lut_place(vec3 color, int side, vec3 low, vec3 high) {
    const vec3 share = (color - low) / (high - low);
    return mix(vec3(0.0), min(share, 1.0), greaterThan(share, vec3(0.0))) * float(side - 1);
}

vec3 lut_curves(ReadImage table, int side, vec3 place) {
    const ivec3 below = min(ivec3(place), side - 2);
    const vec3 from = vec3(lut_entry(table, below.r).r, lut_entry(table, below.g).g, lut_entry(table, below.b).b);
    const vec3 to =
        vec3(lut_entry(table, below.r + 1).r, lut_entry(table, below.g + 1).g, lut_entry(table, below.b + 1).b);
    return mix(from, to, place - vec3(below));
}

// Tetrahedral: from the cell's darkest corner to its lightest, along the axes in order of how far the colour is along
// them. Greys then depend on the lattice's greys alone.
vec3 lut_lattice(ReadImage table, int start, int side, vec3 place) {
    const ivec3 below = min(ivec3(place), side - 2);
    const vec3 along = place - vec3(below);
    const ivec3 steps = ivec3(1, side, side * side);
    const float most = max(along.r, max(along.g, along.b));
    const float least = min(along.r, min(along.g, along.b));
    const float middle = along.r + along.g + along.b - most - least;
    const int darkest = start + below.r + below.g * steps.g + below.b * steps.b;
    const int lightest = darkest + steps.r + steps.g + steps.b;
    const int second = darkest + (along.r == most ? steps.r : (along.g == most ? steps.g : steps.b));
    const int third = lightest - (along.b == least ? steps.b : (along.g == least ? steps.g : steps.r));
    return lut_entry(table, darkest) * (1.0 - most) + lut_entry(table, second) * (most - middle) +
           lut_entry(table, third) * (middle - least) + lut_entry(table, lightest) * least;
}

BULKY Encoded lut(Pixel at, Encoded image, ReadImage table, float amount, int curves, vec3 curves_low, vec3 curves_high,
                  int lattice, vec3 lattice_low, vec3 lattice_high) {
    vec3 color = image.rgb;
    if (curves != 0) {
        color = lut_curves(table, curves, lut_place(color, curves, curves_low, curves_high));
    }
    if (lattice != 0) {
        color = lut_lattice(table, curves, lattice, lut_place(color, lattice, lattice_low, lattice_high));
    }
    return vec4(mix(image.rgb, color, clamp(amount, 0.0, 1.0)), image.a);
}

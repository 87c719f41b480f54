// Three random words for a point of a lattice: the pcg3d hash of Jarzynski and Olano, "Hash Functions for GPU
// Rendering" (2020).
uvec3 noise_hash(uvec3 point, uint seed) {
    uvec3 v = (point + seed * uvec3(0x9e3779b9, 0x85ebca6b, 0xc2b2ae35)) * 1664525 + 1013904223;
    for (int round = 0; round < 2; ++round) {
        v.x += v.y * v.z;
        v.y += v.z * v.x;
        v.z += v.x * v.y;
        v ^= v >> 16;
    }
    return v;
}

// The lattice repeats every 256 cells, and so the noise does every 768 along z.
uvec3 noise_lattice(vec3 cell, uint seed) { return noise_hash(uvec3(ivec3(cell)) & 255, seed); }

// From -1 to 1, out of the top bits.
vec3 noise_signed(uvec3 words) { return uintBitsToFloat((words >> 9) | 0x40000000) - 3.0; }

vec3 noise_corner(vec3 cell, vec3 offset, uint seed) {
    uvec3 words = noise_lattice(cell, seed);
    float weight = max(0.5 - dot(offset, offset), 0.0);
    weight *= weight;
    return weight * weight * (mat3(noise_signed(words), noise_signed(words << 10), noise_signed(words << 20)) * offset);
}

// Three unrelated simplex noises, mostly within -1 to 1, from one walk of the lattice.
vec3 noise_simplex(vec3 p, uint seed) {
    vec3 cell = floor(p + (p.x + p.y + p.z) / 3.0);
    vec3 offset = p - cell + (cell.x + cell.y + cell.z) / 6.0;
    // The two corners between the nearest and the farthest step along the largest components first.
    vec3 beats_next = vec3(offset.x >= offset.y, offset.y >= offset.z, offset.z > offset.x);
    vec3 second = min(beats_next, 1.0 - beats_next.zxy);
    vec3 third = max(beats_next, 1.0 - beats_next.zxy);
    return 80.0 * (noise_corner(cell, offset, seed) + noise_corner(cell + second, offset - second + 1.0 / 6.0, seed) +
                   noise_corner(cell + third, offset - third + 1.0 / 3.0, seed) +
                   noise_corner(cell + 1.0, offset - 0.5, seed));
}

// Worley's noise. As distances it is centred on 0; as patches, each cell has three values from -1 to 1.
vec3 noise_cells(vec3 p, uint seed, bool patches) {
    vec3 cell = floor(p);
    float nearest = 9.0;
    uvec3 owner = uvec3(0);
    for (int index = 0; index < 27; ++index) {
        vec3 other = cell + vec3(index % 3, index / 3 % 3, index / 9) - 1.0;
        uvec3 words = noise_lattice(other, seed);
        vec3 offset = other - p + 0.5 + 0.45 * noise_signed(words);
        if (dot(offset, offset) < nearest) {
            nearest = dot(offset, offset);
            owner = words;
        }
    }
    vec3 own = noise_signed(owner << 12);
    return patches ? own : (sqrt(nearest) * (1.0 + vec3(0.0, 0.4 * own.yz)) - 0.52) * 2.2;
}

// `kind` is smooth, ridged, billow, cells, patches or grain.
BULKY Encoded noise(Pixel at, int kind, float scale, vec2 offset, float evolve, int octaves, float roughness,
                    float warp, float contrast, bool colored, int seed) {
    vec3 value = vec3(0.0);
    if (kind == 5) {
        value = noise_signed(noise_hash(uvec3(at.index, floatBitsToUint(evolve)), seed));
    } else {
        vec3 p = vec3((at.position - offset) * scale, evolve);
        if (warp != 0.0) {
            p.xy += warp * (noise_simplex(vec3(p.xy * 0.5, p.z), ~seed).xy + 0.3 * noise_simplex(p, ~seed - 1).xy);
        }
        float amplitude = 1.0;
        float power = 0.0;
        for (int octave = 0; octave < octaves; ++octave) {
            uint layer_seed = seed * 16 + octave;
            vec3 layer = kind >= 3 ? noise_cells(p, layer_seed, kind == 4) : noise_simplex(p, layer_seed);
            if (kind == 1 || kind == 2) {
                layer = (abs(layer) - 0.27) * (kind == 1 ? -1.8 : 1.8);
            }
            value += amplitude * layer;
            power += amplitude * amplitude;
            amplitude *= roughness;
            // Each octave is twice as fine, and turned so that the lattices never line up.
            p = vec3(mat2(1.6, 1.2, -1.2, 1.6) * p.xy + vec2(17.3, 5.7), mod(2.0 * p.z + 0.37, 768.0));
        }
        value *= inversesqrt(power);
    }
    return vec4(clamp(0.5 + 0.5 * contrast * (colored ? value : value.xxx), 0.0, 1.0), 1.0);
}

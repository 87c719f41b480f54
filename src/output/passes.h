#ifndef OUTPUT_PASSES_H
#define OUTPUT_PASSES_H
#include "gpu/shared.h"
SHARED_BEGIN(ghost::output::passes)

const uint tile = 8;
const uint lamps_per_group = 64;

// The kinds of signal. A test card is `signal_card` plus its pattern.
const uint signal_black = 0, signal_linear = 1, signal_encoded = 2, signal_card = 3;

// The picture that an output or a fixture takes its part of.
struct Signal {
    ReadImage image;
    uint kind;
    vec2 canvas; // In pixels.
    vec2 zoom;   // The canvas over the part of it that the image fills. Black bars take the rest.
};

// How to get from a pixel of an output to a place in its slice. The table holds the mesh's points, then a first guess
// for each cell of a grid over them, then the masks.
struct Optics {
    vec3 to_x; // The rows of the homography from pixels to the unit square.
    vec3 to_y;
    vec3 to_w;
    vec2 size;
    vec4 blend; // Left, top, right, bottom.
    float curve;
    float gamma;
    ivec2 cells; // Of the mesh; 0 if there is none.
    vec2 guess_origin;
    vec2 guess_scale;
    int masks_at;
    int masks;
};

// Guesses along a side of their grid.
const int guesses = 128;

// What is done to the values once they have been found.
struct Tone {
    vec4 blend;
    vec3 gain; // With the master fader in it.
    float gamma;
    float lift; // In light.
};

struct Bake {
    Address table;
    Optics optics;
    WriteImage map;
};

struct Warp {
    Signal signal;
    Tone tone;
    vec4 slice;
    vec2 box; // Of the signal, under a pixel.
    ReadImage map;
    uint mapped; // If not, the signal just fills the target.
    WriteImage target;
    float dither;
    uint number; // To draw on a test card, or 0.
};

struct Hold {
    Signal signal;
    WriteImage target;
};

struct Spot {
    vec2 at;
    vec2 box;
};

struct Lamps {
    Address spots;
    Address colors; // Four 16-bit words each: red, green, blue and nothing, encoded.
    Signal signal;
    uint first;
    uint count;
};

SHARED_END
#endif

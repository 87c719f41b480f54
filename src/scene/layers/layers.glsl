#ifndef SCENE_LAYERS_LAYERS_GLSL
#define SCENE_LAYERS_LAYERS_GLSL

#include "scene/shot.glsl"

BUFFER_(, Layers, uint64_t, 8);
BUFFER_(, Tails, Tail, 4);

#define LAYER(layer, pixel)                                                                                            \
    Layers(SHOT.blended.layers + 8ul * (layer) * uint(SHOT.view.size.x) * uint(SHOT.view.size.y)).at[pixel_index(pixel)]
#define TAIL(pixel) Tails(SHOT.blended.tails).at[pixel_index(pixel)]
#define OVERFLOW WordsOut(SHOT.blended.overflow).at[0]

#endif

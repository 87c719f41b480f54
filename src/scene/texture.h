#ifndef SCENE_TEXTURE_H
#define SCENE_TEXTURE_H

#include "gpu/shared.h"

SHARED_BEGIN(ghost::scene)

const uint pixel_group = 8; ///< The side of a workgroup that goes through an image.

/// A panorama is blurred for this many roughnesses, evenly spaced up to 1, into squares that stand side by side.
const uint blur_count = 5;
const uint blur_side = 64;

struct TextureConstants {
    ReadImage source;
    WriteImage target;
    uint is_data;
};

SHARED_END
#endif

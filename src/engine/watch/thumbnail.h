#ifndef ENGINE_WATCH_THUMBNAIL_H
#define ENGINE_WATCH_THUMBNAIL_H
#include "gpu/shared.h"
SHARED_BEGIN(ghost::engine)

const uint thumbnail_tile = 8;

struct ThumbnailConstants {
    ReadImage source;
    WriteImage sheet;
    uint top; ///< Its first row on the sheet.
    uint width;
    uint height;
    uint encoded;
};

SHARED_END
#endif

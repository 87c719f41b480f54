// Traces a batch of rays: for what they strike, or for whether the light that each asks about arrives.
#version 460
#extension GL_GOOGLE_include_directive : require
#ifdef RAY_QUERIES
#extension GL_EXT_ray_query : require
#endif
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = list_group) in;
CONSTANTS(BatchConstants);

#include "scene/rays/trace.glsl"
#include "scene/shot.glsl"

void main() {
    if (ITEM >= constants.count || RAY(ITEM).reach == 0.0) {
        return;
    }
    const Ray ray = RAY(ITEM);
    const bool shadows = constants.shadows != 0;
    const Strike strike = trace(ray.from, ray.way, ray.reach, shadows ? meets_casters : meets_all, shadows);
    if (!shadows) {
        STRIKE(ITEM) = strike;
    } else if (strike.instance == absent) {
        const uvec2 waiting = uvec2(STRIKE(ITEM).instance, STRIKE(ITEM).triangle);
        FOUND(ITEM).light = pack_light(unpack_light(FOUND(ITEM).light) + unpack_light(waiting));
    }
}

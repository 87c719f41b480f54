// Makes the node's picture from what was drawn or, if that was cut, from the last whole picture.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shader/run/kernel.glsl"
#include "shader/spirv/shown.glsl"
CONSTANTS(ShowConstants);

void main() {
    const ivec2 size = write_size(constants.target);
    const bool cut = constants.frozen != 0 || Words(constants.verdict).at[0] != 0;
    FOR_EACH_PIXEL(pixel, size) {
        const ivec2 from = ivec2(pixel.x, constants.flip != 0 && !cut ? size.y - 1 - pixel.y : pixel.y);
        const vec4 found = stretched(cut ? constants.last : constants.drawn, from, size);
        const Linear color = cut || constants.data != 0 ? found : shown(found, constants.opaque != 0);
        store(constants.target, pixel, color);
        if (constants.frozen == 0) {
            store(constants.kept, pixel, color);
        }
    }
}

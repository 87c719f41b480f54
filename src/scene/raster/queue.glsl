// Lists that one pass fills and the next works through, item by item, however unevenly the entries share them out.
#ifndef SCENE_RASTER_QUEUE_GLSL
#define SCENE_RASTER_QUEUE_GLSL

#include "scene/raster/target.glsl"

WRITE_BUFFER(Queues, Queue);

// Returns the number of a new entry, and notes where its items start. One counter holds both, so the starts rise.
// There is room for the start of one entry past the capacity, which is where the others end.
uint claim(Address queue, Address starts, uint capacity, uint items) {
    const uvec2 mine = uvec2(items, 1);
    const uvec2 all = subgroupAdd(mine);
    const uvec2 before_me = subgroupExclusiveAdd(mine);
    uvec2 before = uvec2(0);
    if (subgroupElect()) {
        before = unpackUint2x32(atomicAdd(Queues(queue).at[0].claimed, packUint2x32(all)));
        const uvec2 after = before + all;
        atomicMax(Queues(queue).at[0].groups.x, min(max(min(after.x, constants.spread), after.x / 32), 65535));
        atomicMax(Queues(queue).at[0].draw.x, 3 * min(after.y, capacity));
        if (before.y == 0) {
            Queues(queue).at[0].groups.y = Queues(queue).at[0].groups.z = Queues(queue).at[0].draw.y = 1;
            Queues(queue).at[0].tiles = uvec3((uvec2(SHOT.view.size) + pixel_group - 1) / pixel_group, 1);
        }
    }
    const uvec2 claimed = subgroupBroadcastFirst(before) + before_me;
    if (claimed.y <= capacity) {
        WordsOut(starts).at[claimed.y] = claimed.x;
    }
    return claimed.y;
}

// The items and the entries that there was room for.
uvec2 queued(Address queue, Address starts, uint capacity) {
    const uvec2 claimed = unpackUint2x32(Queues(queue).at[0].claimed);
    return claimed.y <= capacity ? claimed : uvec2(Words(starts).at[capacity], capacity);
}

#endif

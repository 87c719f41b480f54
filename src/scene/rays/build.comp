// Builds any number of trees at once, from their items' Morton codes (Karras, "Maximizing Parallelism in the
// Construction of BVHs, Octrees, and k-d Trees"). The keys are sorted between two of its stages.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/records.glsl"
#include "scene/shot.h"

layout(local_size_x = list_group) in;
CONSTANTS(TreeConstants);

#include "scene/rays/cells.glsl"
#include "scene/shot.glsl"

READ_BUFFER(Jobs, TreeJob);
BUFFER_(, Keys, uint64_t, 8);
BUFFER_(coherent, Quads, uvec4, 16);

// For an item of the job: its fork's parent, its leaf's, and how many children have reached its fork.
#define NOTE(item, which) WordsOut(constants.scratch + 8ul * constants.items).at[3 * (first + (item)) + which]
#define KEY(item) Keys(constants.scratch).at[first + (item)]
#define BOUND(which) WordsOut(constants.bounds).at[6 * job_number + which]

uint job_number, first;
TreeJob job;

struct Box {
    vec3 low, high;
};
const Box empty = Box(vec3(1e30), vec3(-1e30));

mat3 corners_of(uint triangle) {
    const uvec3 at = Triangles(job.triangles).at[triangle];
    return mat3(Vertices(job.vertices).at[at.x].position, Vertices(job.vertices).at[at.y].position,
                Vertices(job.vertices).at[at.z].position);
}

// What is blended or faces the camera is in no tree, nor what has been flattened past undoing.
uint meets_of(uint instance) {
    if (instance >= SHOT.instance_count) {
        return 0;
    }
    const uint flags = INSTANCE(instance).flags;
    if ((flags & (is_shape | is_blended | is_sprite)) != is_shape || !(INSTANCE(instance).sphere.w < 1e15)) {
        return 0;
    }
    const Affine m = solid_world(instance);
    const float volume = abs(dot(m.x.xyz, cross(m.y.xyz, m.z.xyz))), scale = INSTANCE(instance).scale;
    return volume > max(1e-14 * scale * scale * scale, 1e-30) && volume < 1e36
               ? meets_all | ((flags & casts_shadow) != 0 ? meets_casters : 0)
               : 0;
}

Address root_of(uint instance) {
    const uint mesh = INSTANCE(instance).mesh;
    const uint pose = (INSTANCE(instance).first_vertex - MESH(mesh).first_vertex) / MESH(mesh).vertex_count;
    return Addresses(SHOT.rays.roots).at[MESH_TREES(instance).first_root + pose];
}

Box box_of(uint item) {
    if (job.vertices != 0) {
        const mat3 p = corners_of(item);
        const Box box = Box(min(p[0], min(p[1], p[2])), max(p[0], max(p[1], p[2])));
        return dot(abs(p[0]) + abs(p[1]) + abs(p[2]), vec3(1)) < 1e19 ? box : empty;
    }
    if (meets_of(item) == 0) {
        return empty;
    }
    const Cell root = Cells(root_of(item)).at[0];
    const vec3 low = min(xyz(root.a), xyz(root.c)), high = max(xyz(root.b), xyz(root.d));
    const Affine m = INSTANCE(item).world;
    const vec3 middle = move_point(m, 0.5 * (low + high));
    const vec3 halves = move_vector(Affine(abs(m.x), abs(m.y), abs(m.z)), 0.5 * (high - low)) + 1e-6 * abs(middle);
    return low.x <= high.x ? Box(middle - halves, middle + halves) : empty;
}

// Bits that rise with the number, and are never 0.
uint ordered(float number) { return floatBitsToUint(number) ^ (floatBitsToInt(number) < 0 ? ~0u : 1u << 31); }
float unordered(uint bits) { return uintBitsToFloat(bits ^ (bits >> 31 != 0 ? 1u << 31 : ~0u)); }

void bound(uint item) {
    const Box box = box_of(item);
    for (int which = 0; which < 6 && box != empty; ++which) {
        const uint bits = ordered((box.low + box.high)[which % 3] * (which < 3 ? -0.5 : 0.5));
        if (bits > BOUND(which)) {
            atomicMax(BOUND(which), bits);
        }
    }
}

uint64_t interleaved(uint bits) {
    uint64_t x = bits;
    x = (x | x << 32) & 0x1f00000000fffful;
    x = (x | x << 16) & 0x1f0000ff0000fful;
    x = (x | x << 8) & 0x100f00f00f00f00ful;
    x = (x | x << 4) & 0x10c30c30c30c30c3ul;
    return (x | x << 2) & 0x1249249249249249ul;
}

// The job, a class, as much of the code as there is room for, and the item. Large items, such as a floor, have a class
// of their own, or they would swell every box above them.
uint64_t key_of(uint item) {
    const Box box = box_of(item);
    const vec3 low = -vec3(unordered(BOUND(0)), unordered(BOUND(1)), unordered(BOUND(2)));
    const vec3 sides = vec3(unordered(BOUND(3)), unordered(BOUND(4)), unordered(BOUND(5))) - low;
    const float side = max(max(sides.x, sides.y), max(sides.z, 1e-20));
    uint64_t code = 3ul << 62;
    if (box != empty) {
        const uvec3 at = uvec3(clamp((0.5 * (box.low + box.high) - low) / side, 0.0, 1.0) * 1048575.0);
        code = (interleaved(at.x) << 4 | interleaved(at.z) << 3 | interleaved(at.y) << 2) |
               (any(greaterThan(box.high - box.low, vec3(0.4 * side))) ? 0ul : 1ul << 62);
    }
    const uint job_bits = findMSB(constants.job_count) + 1;
    return uint64_t(job_number) << (64 - job_bits) | code >> (job_bits + constants.index_bits) << constants.index_bits |
           item;
}

// How many leading bits two keys share, or -1 if the second is outside the job.
int alike(int one, int other) {
    const uvec2 differing = unpackUint2x32(KEY(one) ^ KEY(clamp(other, 0, int(job.count) - 1)));
    return uint(other) >= job.count ? -1 : differing.y != 0 ? 31 - findMSB(differing.y) : 63 - findMSB(differing.x);
}

// Makes the leaves from `low` to `high` a child of the fork. If they are several, their own fork is `child`.
void adopt(int fork, uint side, int child, int low, int high) {
    NOTE(child, (low == high ? 1 : 0)) = 2 * fork + side;
    const bool pair = high == low + 1 && job.vertices != 0;
    WordsOut(job.tree).at[16 * fork + 8 * side + 3] =
        low == high || pair ? leaf_bit | (pair ? pair_bit : 0) | (job.count + low) : child;
}

void link(int fork) {
    NOTE(fork, 2) = 0;
    if (job.count == 1) {
        adopt(0, 0, 0, 0, 0);
        Quads(job.tree).at[2] = uvec4(floatBitsToUint(empty.low), leaf_bit | 1);
        Quads(job.tree).at[3] = uvec4(floatBitsToUint(empty.high), 0);
    }
    if (fork + 1 >= job.count) {
        return;
    }
    const int way = alike(fork, fork + 1) > alike(fork, fork - 1) ? 1 : -1;
    const int outside = alike(fork, fork - way);
    int most = 2, span = 0, split = 0;
    while (alike(fork, fork + most * way) > outside) {
        most *= 2;
    }
    for (int step = most / 2; step != 0; step /= 2) {
        span += alike(fork, fork + (span + step) * way) > outside ? step : 0;
    }
    const int last = fork + span * way, inside = alike(fork, last);
    for (int step = most / 2; step != 0; step /= 2) {
        split += alike(fork, fork + (split + step) * way) > inside ? step : 0;
    }
    const int left = fork + split * way + min(way, 0);
    adopt(fork, 0, left, min(fork, last), left);
    adopt(fork, 1, left + 1, left + 1, max(fork, last));
}

Cell leaf_of(uint item) {
    if (job.vertices != 0) {
        const mat3 p = corners_of(item);
        return Cell(uvec4(floatBitsToUint(p[0]), item), uvec4(floatBitsToUint(p[1] - p[0]), 0),
                    uvec4(floatBitsToUint(p[2] - p[0]), 0), uvec4(0));
    }
    if (meets_of(item) == 0) {
        return Cell(uvec4(0), uvec4(0), uvec4(0), uvec4(0));
    }
    const Affine own = inverse_of(solid_world(item));
    return Cell(floatBitsToUint(own.x), floatBitsToUint(own.y), floatBitsToUint(own.z),
                uvec4(unpackUint2x32(root_of(item)), item, meets_of(item)));
}

void store_cell(uint at, Cell cell) {
    Quads(job.tree).at[4 * at] = cell.a;
    Quads(job.tree).at[4 * at + 1] = cell.b;
    Quads(job.tree).at[4 * at + 2] = cell.c;
    Quads(job.tree).at[4 * at + 3] = cell.d;
}

// Climbs from a leaf. Of the two threads that reach a fork, the second goes on.
void fit(uint leaf) {
    const uint item = uint(KEY(leaf)) & ((1u << constants.index_bits) - 1);
    store_cell(job.count + leaf, leaf_of(item));
    Box box = box_of(item);
    const vec3 slack = box == empty ? vec3(0) : 2e-6 * (abs(box.low) + abs(box.high));
    box = Box(box.low - slack, box.high + slack);
    for (uint place = NOTE(leaf, 1);; place = NOTE(place / 2, 0)) {
        Quads(job.tree).at[2 * place].xyz = floatBitsToUint(box.low);
        Quads(job.tree).at[2 * place + 1].xyz = floatBitsToUint(box.high);
        memoryBarrierBuffer();
        if (place < 2 || atomicAdd(NOTE(place / 2, 2), 1) == 0) {
            return;
        }
        memoryBarrierBuffer();
        box = Box(min(box.low, xyz(Quads(job.tree).at[2 * (place ^ 1)])),
                  max(box.high, xyz(Quads(job.tree).at[2 * (place ^ 1) + 1])));
    }
}

// As the driver's own builder takes an instance. lavapipe loses an instance for each that has no tree or no mask, so
// one that no ray may meet is a speck of the first tree, with a mask that no ray has.
void mount(uint instance) {
    const uint meets = meets_of(instance);
    const Affine m =
        meets != 0 ? solid_world(instance) : Affine(vec4(1e-6, 0, 0, 0), vec4(0, 1e-6, 0, 0), vec4(0, 0, 1e-6, 0));
    const Address root = meets != 0 ? root_of(instance) : Addresses(SHOT.rays.roots).at[0];
    store_cell(instance, Cell(floatBitsToUint(m.x), floatBitsToUint(m.y), floatBitsToUint(m.z),
                              uvec4(instance | (meets != 0 ? meets : 128) << 24, 0, unpackUint2x32(root))));
}

void main() {
    if (ITEM >= constants.items) {
        return;
    }
    job_number = find_start(constants.starts, constants.job_count, ITEM);
    first = Words(constants.starts).at[job_number];
    job = Jobs(constants.jobs).at[job_number];
    const uint item = ITEM - first;
    if (constants.stage == bounding) {
        bound(item);
    } else if (constants.stage == keying) {
        KEY(item) = key_of(item);
    } else if (constants.stage == linking) {
        link(int(item));
    } else if (constants.stage == fitting) {
        fit(item);
    } else {
        mount(item);
    }
}

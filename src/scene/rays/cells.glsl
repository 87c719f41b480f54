// The engine's own trees.
#ifndef SCENE_RAYS_CELLS_GLSL
#define SCENE_RAYS_CELLS_GLSL

#include "scene/shot.glsl"

// A fork has the boxes of its two children, as `low` and `high` of one and then the other. The first of each pair has
// the child's name in w. An empty box is inside out.
// A triangle has a corner, with its number in w, and two edges.
// An instance has the rows of its inverse transform; and then its tree's address, its number and what may meet it.
// They are words, since a driver may change the bits of what is no number.
struct Cell {
    uvec4 a, b, c, d;
};
READ_BUFFER(Cells, Cell);
BUFFER_(readonly, MeshTreeList, MeshTrees, 8);
BUFFER_(readonly, Addresses, Address, 8);

#define MESH_TREES(instance) MeshTreeList(SHOT.rays.meshes).at[INSTANCE(instance).mesh]

vec3 xyz(uvec4 words) { return uintBitsToFloat(words.xyz); }

// An axis that is scaled to nothing gets a little thickness, so that there is an inverse.
Affine solid_world(uint instance) {
    const Affine m = INSTANCE(instance).world;
    mat3 axes = transpose(mat3(m.x.xyz, m.y.xyz, m.z.xyz));
    const float least = 1e-6 * INSTANCE(instance).scale;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        if (length(axes[axis]) < least) {
            axes[axis] = least * safe_normalize(cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]), vec3(0));
        }
    }
    return from_columns(axes[0], axes[1], axes[2], origin_of(m));
}

Affine inverse_of(Affine m) {
    const mat3 back = inverse(transpose(mat3(m.x.xyz, m.y.xyz, m.z.xyz)));
    return from_columns(back[0], back[1], back[2], -(back * origin_of(m)));
}

#endif

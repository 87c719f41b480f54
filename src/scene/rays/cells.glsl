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

#endif

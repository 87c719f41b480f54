// Where what a pixel shows was in the past picture.
#ifndef SCENE_POST_MOTION_GLSL
#define SCENE_POST_MOTION_GLSL

#include "scene/shading/surface.glsl"

// From a point of an instance that has moved, to where that point was.
vec3 way_back(uint64_t seen, vec2 centre, vec3 point) {
    const uint instance = instance_of(seen);
    const uint flags = INSTANCE(instance).flags;
    const Affine before = INSTANCE(instance).world_before;
    if ((flags & is_sprite) != 0) {
        return origin_of(before) - origin_of(INSTANCE(instance).world);
    }
    vec3 own = move_back(INSTANCE(instance).world, point);
    if ((flags & was_reshaped) != 0) {
        const Hit hit = find_hit(SHOT.view, centre, seen);
        Vertices old = Vertices(SHOT.deformed_before + 16ul * INSTANCE(instance).first_vertex);
        own += mat3(old.at[hit.corners.x].position, old.at[hit.corners.y].position, old.at[hit.corners.z].position) *
                   hit.weights -
               hit.own_position;
    }
    return any(isnan(own)) || any(isinf(own)) ? vec3(0) : move_point(before, own) - point;
}

// How far the surface at this pixel has come, as a share of the picture. Huge if it was behind the camera.
// `moved` is the way back to where it was in the world.
vec2 motion_of(ivec2 pixel, out vec3 moved) {
    const uint64_t seen = seen_in(pixel);
    const vec2 centre = vec2(pixel) + 0.5;
    const vec3 point = world_point_at(SHOT.view, centre, seen == 0 ? SHOT.view.far : z_at(SHOT.view, depth_of(seen)));
    moved = vec3(0);
    if (seen != 0 && INSTANCE(instance_of(seen)).stamp == SHOT.moved) {
        moved = way_back(seen, centre, point);
    }
    const vec3 before = move_point(SHOT.past_view.to_view, point + moved);
    return before.z <= 0.0
               ? vec2(9)
               : (centre - SHOT.jitter) / SHOT.view.size - pixel_of(SHOT.past_view, before) / SHOT.past_view.size;
}

#endif

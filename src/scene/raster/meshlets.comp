// Culls the queued meshlets, draws their small triangles, a thread each, and queues the large ones.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "scene/raster/choose.glsl"
#include "scene/raster/queue.glsl"
#include "scene/raster/target.glsl"
#include "scene/raster/triangle.glsl"

layout(local_size_x = meshlet_triangles) in;

shared uvec4 chosen[meshlet_triangles]; // The instance, the view, the first triangle, and how many.
shared uint chosen_count;
// The threads take their triangles in runs, so that small meshlets leave few of them idle.
const uint run_length = 8, runs_a_meshlet = meshlet_triangles / run_length;
shared uint runs[meshlet_triangles * runs_a_meshlet];
shared uint run_count;

// Tested in the mesh's own space, where it holds under any scaling.
bool faces_away(View view, Affine world, Meshlet meshlet) {
    const Affine inverse = cofactors(world);
    const float volume = dot(world.x.xyz, inverse.x.xyz);
    const vec3 ray = view.parallel != 0 ? view.to_view.z.xyz : move_point(world, meshlet.sphere.xyz) - eye_of(view);
    const vec3 own_ray = turn_back(inverse, ray) * sign(volume);
    const vec4 cone = unpackSnorm4x8(meshlet.cone);
    const float spread = view.parallel != 0 ? 0.0 : meshlet.sphere.w * abs(volume);
    return cone.w < 1.0 && dot(own_ray, cone.xyz) > (cone.w + 0.02) * length(own_ray) + spread;
}

void consider(uint item, uint entries) {
    const uint found = find_start(constants.entry_starts, entries, item);
    Entry entry = Entries(constants.entries).at[found];
    item -= Words(constants.entry_starts).at[found];
    const uint last_view = view_count() - 1;
    while (item >= entry.meshlets && entry.view < last_view) {
        item -= entry.meshlets;
        entry = choose(entry.instance, min(entry.view + 1, last_view));
    }
    if (item >= entry.meshlets) {
        return;
    }
    const uint mesh = INSTANCE(entry.instance).mesh;
    const Meshlet meshlet = Meshlets(MESH(mesh).meshlets).at[entry.first_meshlet + item];
    if (entry.meshlets > 1 && SHOT.culls != 0) {
        View view = view_at(entry.view);
        view.far = 1e30; // An object is beyond it as a whole, or not at all.
        const Affine world = INSTANCE(entry.instance).world;
        const uint flags = INSTANCE(entry.instance).flags;
        const bool rigid = (flags & is_deformed) == 0;
        const vec4 sphere =
            rigid ? vec4(move_point(world, meshlet.sphere.xyz), meshlet.sphere.w * INSTANCE(entry.instance).scale)
                  : INSTANCE(entry.instance).sphere;
        Extent extent;
        if (!project(view, sphere, extent) || (rigid && !draws_back(flags) && faces_away(view, world, meshlet)) ||
            !shows_meshlet(entry.view, sphere, extent, flags, entry.verdict)) {
            return;
        }
    }
    const uint place = atomicAdd(chosen_count, 1);
    chosen[place] = uvec4(entry.instance, entry.view, meshlet.first_triangle, meshlet.triangles);
    const uint count = (meshlet.triangles + run_length - 1) / run_length;
    for (uint run = 0, first = atomicAdd(run_count, count); run < count; ++run) {
        runs[first + run] = place * runs_a_meshlet + run;
    }
}

// A corner is (x w, y w, z, w), where x and y are in pixels and z is in view space.
vec4 corner_of(View view, Affine to_view, vec3 position) {
    const vec3 point = move_point(to_view, position);
    const float w = divisor(view, point.z);
    precise vec2 scaled = fma(point.xy, vec2(view.focal), view.center * w);
    return vec4(scaled, point.z, w);
}

const uint plane_count = 5;

float inside_by(View view, vec4 corner, uint plane) {
    precise vec2 short_of_end = view.size * corner.w - corner.xy;
    return plane == 0   ? corner.z - view.near
           : plane == 1 ? corner.x
           : plane == 2 ? corner.y
           : plane == 3 ? short_of_end.x
                        : short_of_end.y;
}

uint planes_crossed(View view, vec4 corner) {
    uint planes = 0;
    for (uint plane = 0; plane < plane_count; ++plane) {
        planes |= inside_by(view, corner, plane) >= 0.0 ? 0 : 1 << plane;
    }
    return planes;
}

ivec2 snap(View view, vec4 corner) {
    precise vec2 scaled = clamp(corner.xy / corner.w, vec2(0), view.size) * float(subpixels);
    return ivec2(roundEven(scaled));
}

void draw(View view, vec4 a, vec4 b, vec4 c, uint64_t id, uint view_and_flags) {
    Triangle t = Triangle(id, snap(view, a), snap(view, b), snap(view, c),
                          vec3(depth_at(view, a.z), depth_at(view, b.z), depth_at(view, c.z)), view_and_flags);
    const int64_t area = cross2(t.b - t.a, t.c - t.a);
    const bool front = (area < 0) != ((view_and_flags & is_mirrored) != 0);
    const ivec2 low = low_of(t), high = high_of(t);
    if (area == 0 || (!front && !draws_back(view_and_flags)) || any(greaterThan(low, high))) {
        return;
    }
    if (area < 0) {
        t = Triangle(id, t.a, t.c, t.b, t.depths.xzy, view_and_flags);
    }
    const ivec2 span = high - low + 1;
    const ivec2 blocks = blocks_of(t);
    const bool within_a_block = max(span.x, span.y) <= block_side;
    // Half of the queue is kept for the triangles that would take one thread far too long.
    if ((!within_a_block || span.x * span.y > constants.small_area) &&
        (blocks.x * blocks.y > 4 ||
         unpackUint2x32(Queues(constants.large_queue).at[0].claimed).y < constants.large_capacity / 2)) {
        const uint entry =
            claim(constants.large_queue, constants.large_starts, constants.large_capacity, blocks.x * blocks.y);
        if (entry < constants.large_capacity) {
            Larges(constants.larges).at[entry] = t;
            return;
        }
    }
    for (int block = 0; block < (within_a_block ? 1 : blocks.x * blocks.y); ++block) {
        const ivec2 corner = within_a_block ? low : corner_of_block(t, block);
        if (within_a_block || shows_block(view_of(t), corner, nearest_of(t), flags_of(t))) {
            fill(t, max(corner, low), min(corner + block_side - 1, high), ivec2(0), 1);
        }
    }
}

// Sutherland and Hodgman's method. An edge is always cut from its inner end, so both its triangles get one point.
const uint most_corners = 3 + plane_count;
vec4 polygon[most_corners];

vec4 cut_edge(View view, vec4 inner, vec4 outer, float inner_by, float outer_by) {
    precise vec4 cut = fma(outer - inner, vec4(inner_by / (inner_by - outer_by)), inner);
    const float z = max(cut.z, view.near);
    return vec4(cut.xy, z, divisor(view, z));
}

uint clip(View view, uint planes) {
    uint count = 3;
    for (uint plane = 0; plane < plane_count; ++plane) {
        if ((planes & 1 << plane) == 0 && (planes & 1) == 0) {
            continue;
        }
        const vec4 uncut[most_corners] = polygon;
        uint kept = 0;
        for (uint at = 0; at < count; ++at) {
            const vec4 from = uncut[at % most_corners], to = uncut[at + 1 >= count ? 0 : at + 1];
            const float from_by = inside_by(view, from, plane), to_by = inside_by(view, to, plane);
            if (from_by >= 0.0) {
                polygon[kept++ % most_corners] = from;
            }
            if ((from_by >= 0.0) != (to_by >= 0.0)) {
                polygon[kept++ % most_corners] = from_by >= 0.0 ? cut_edge(view, from, to, from_by, to_by)
                                                                : cut_edge(view, to, from, to_by, from_by);
            }
        }
        count = min(kept, most_corners);
    }
    return count;
}

void draw_triangle(uint instance, uint view_index, uint triangle) {
    const View view = view_at(view_index);
    const Affine to_view = compose(view.to_view, world_in(view, instance));
    const uint mesh = INSTANCE(instance).mesh;
    const uvec3 corners = Triangles(MESH(mesh).triangles).at[triangle];
    Vertices vertices = vertices_of(instance);
    vec4 a = corner_of(view, to_view, vertices.at[corners.x].position);
    vec4 b = corner_of(view, to_view, vertices.at[corners.y].position);
    vec4 c = corner_of(view, to_view, vertices.at[corners.z].position);
    const uvec3 crossed = uvec3(planes_crossed(view, a), planes_crossed(view, b), planes_crossed(view, c));
    if ((crossed.x & crossed.y & crossed.z) != 0) {
        return;
    }
    const uint planes = crossed.x | crossed.y | crossed.z;
    uint count = 3;
    if (planes != 0) {
        polygon[0] = a;
        polygon[1] = b;
        polygon[2] = c;
        count = clip(view, planes);
        a = polygon[0];
    }
    for (uint last = 2; last < count; ++last) {
        if (planes != 0) {
            b = polygon[(last - 1) % most_corners];
            c = polygon[last % most_corners];
        }
        draw(view, a, b, c, id_of(instance, triangle), view_index << 16 | (INSTANCE(instance).flags & 0xffff));
    }
}

void main() {
    const uvec2 counts = queued(constants.entry_queue, constants.entry_starts, SHOT.instance_count);
    const uint lane = gl_LocalInvocationIndex;
    for (uint first = gl_WorkGroupID.x; first < counts.x; first += gl_NumWorkGroups.x * meshlet_triangles) {
        barrier();
        chosen_count = run_count = 0;
        barrier();
        if (first + lane * gl_NumWorkGroups.x < counts.x) {
            consider(first + lane * gl_NumWorkGroups.x, counts.y);
        }
        barrier();
        for (uint next = lane / run_length; next < run_count; next += runs_a_meshlet) {
            const uint run = runs[next];
            const uvec4 meshlet = chosen[run / runs_a_meshlet];
            const uint triangle = run % runs_a_meshlet * run_length + lane % run_length;
            if (triangle < meshlet.w) {
                draw_triangle(meshlet.x, meshlet.y, meshlet.z + triangle);
            }
        }
    }
}

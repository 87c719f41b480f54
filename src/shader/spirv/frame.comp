// The code that is put round a user's shader. It never runs as it is: the shared passes take functions from it by name.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_realtime_clock : require
#include "shader/spirv/frame.h"
#include "shader/spirv/shown.glsl"

layout(push_constant, scalar) uniform Constants { PassConstants constants; };

// These are replaced by the user's own.
void user() {}
vec4 position;
vec2 uv;
vec4 color;

bool stopped; // Loops that have checks end at once.
int fuel;     // Operations until the next check.
int common_fuel;

#if defined(CLOCK) || defined(COUNT)
#include "shader/spirv/deadline.glsl"
#else
bool admit(const bool leader) { return true; }
void account(const bool leader) {}
#endif

bool leads(const uvec2 place) { return ((place.x | place.y) & constants.leader_mask) == 0; }

void run_as(const bool leader) {
    if (admit(leader)) {
        user();
    }
    account(leader);
}

void run_vertex() { run_as(true); }
void run_fragment(const vec4 where) { run_as(leads(uvec2(where.xy))); }

bool leads_workgroup() { return gl_LocalInvocationIndex == 0 && leads(gl_WorkGroupID.xy); }
void run_compute() { run_as(leads_workgroup()); }

// A fragment shader as compute.

layout(binding = drawn_binding) uniform writeonly image2D drawn;
layout(binding = drawn_binding) uniform writeonly image2DArray drawn_cube;
layout(binding = direct_binding) uniform writeonly image2D direct;

bool discarded;

// Its callers go on, but nothing that they do is kept, and none of their loops can last.
void discard_pixel() {
    discarded = true;
    stopped = true;
    fuel = -1;
}

// One of the others takes its place.
void put(const ivec2 pixel) {}
void put_flat(const ivec2 pixel) { imageStore(drawn, pixel, color); }
void put_face(const ivec2 pixel) { imageStore(drawn_cube, ivec3(pixel, constants.face), color); }
void put_picture(const ivec2 pixel) {
    ivec2 place = pixel;
    const bool data = (constants.flags & flag_data) != 0;
    if ((constants.flags & flag_direct) != 0) {
        place.y = (constants.flags & flag_flip) != 0 ? int(constants.size.y) - 1 - pixel.y : pixel.y;
        color = data ? color : shown(color, (constants.flags & flag_opaque) != 0);
        imageStore(direct, place, color);
    } else if (!data) {
        color = displayable(color);
    }
    put_flat(place);
}

void run_pixel() {
    const uvec2 pixel = gl_GlobalInvocationID.xy + uvec2(0, constants.first_row);
    // At an odd size, the last quads have lanes outside the picture, which run for their neighbours' derivatives.
    if (any(greaterThanEqual(pixel & ~1u, constants.size))) {
        return;
    }
    position = vec4(vec2(pixel) + 0.5, 0.0, 1.0);
    uv = position.xy / vec2(constants.size);
    run_as(leads(pixel));
    const bool wanted = discarded ? (constants.flags & flag_keeps) == 0 : !stopped;
    if (wanted && all(lessThan(pixel, constants.size))) {
        color = discarded ? vec4(0.0) : color;
        put(ivec2(pixel));
    }
}

#if defined(CLOCK) || defined(COUNT)
// For a shader with barriers, whose invocations must all leave at the same place.

shared bool agreed;
int late_votes;

bool agree(const bool stop) {
    if (gl_LocalInvocationIndex == 0) {
        agreed = stop;
    }
    barrier();
    const bool result = agreed;
    barrier();
    return result;
}

bool refuel_together() {
    const bool stop = refuel();
    // The first invocation sees any cut by the next vote, unless a loop that was cut has sent it another way.
    late_votes += stop ? 1 : 0;
    if (agree(stop) || late_votes > 2) {
        return true;
    }
    common_fuel = int(quantum);
    return false;
}

void run_together() {
    common_fuel = int(quantum);
    if (!agree(!admit(leads_workgroup()))) {
        user();
    }
    account(leads_workgroup());
}
#endif

#ifdef BUDGET
bool refuel() { return true; }

void run_surface() {
    fuel = int(quantum);
    user();
}
#endif

// Keeps them all in the module.
void main() {
    run_vertex();
    run_fragment(position);
    run_compute();
    run_pixel();
    discard_pixel();
    put_face(ivec2(0));
    put_picture(ivec2(0));
#if defined(CLOCK) || defined(COUNT)
    refuel_together();
    run_together();
#elif defined(BUDGET)
    refuel();
    run_surface();
#endif
}

// What a kernel includes to run users' surface shaders, which the sandbox links in by these names. It also defines
//
//     vec4 surface_read(int image, vec2 uv, float level);          A level below 0 is the one that suits the pixel.
#ifndef SHADER_SPIRV_SURFACE_PORT_GLSL
#define SHADER_SPIRV_SURFACE_PORT_GLSL

// The members of the shader's `Surface`, on their way in and then out. shader/glsl/surface.cpp has their order.
const int surface_slot_count = 5;
vec4 surface_slots[surface_slot_count];
uint64_t surface_uniforms;

vec4 surface_read(int image, vec2 uv, float level);
vec4 surface_take(int slot) { return surface_slots[slot]; }
void surface_give(int slot, vec4 value) { surface_slots[slot] = value; }

// Becomes a switch between the shaders. Until then it only keeps the rest in the module.
void surface_run(const uint id) {
    surface_give(0, surface_take(0) + surface_read(int(surface_uniforms), vec2(0), 0.0));
}

#endif

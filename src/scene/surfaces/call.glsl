// Part of shading/surface.glsl, for the kernels that users' surface shaders are linked into.
#include "gpu/color.glsl"
#include "shader/spirv/surface_port.glsl"

uint surface_material;
mat2 surface_gradients; // Of the mesh's texture coordinates.

vec4 surface_read(int image, vec2 uv, float level) {
    const MapRecord map = MATERIAL(surface_material).map[min(uint(image), map_count - 1)];
    if (map.texture == absent) {
        return vec4(0);
    }
    const uint picture = Textures(SHOT.textures).at[map.texture].image;
    const vec2 texel = exp2(level) / vec2(textureSize(read_images[nonuniformEXT(picture)], 0));
    const mat2 gradients = level < 0.0 ? surface_gradients : mat2(texel.x, 0, 0, texel.y);
    return sample_map(map, uv, gradients[0], gradients[1]);
}

vec4 tamed(vec4 value) { return mix(clamp(value, 0.0, 60000.0), vec4(0), isnan(value)); }

void call_shader(Hit hit, inout Surface surface) {
    surface_material = INSTANCE(hit.instance).material;
    const mat3x2 uvs = mat3x2(CORNER(hit, x).uv, CORNER(hit, y).uv, CORNER(hit, z).uv);
    const vec2 uv = uvs * hit.weights;
    surface_gradients = mat2(uvs * hit.weights_across, uvs * hit.weights_down);
    const float pixel = footprint(SHOT.view, dot(SHOT.view.to_view.z, vec4(hit.position, 1)));
    const float fading = MATERIAL(surface_material).fading;
    const Surface given = surface;
    surface = Surface(given.position, given.to_eye, given.face_normal, vec3(0), vec3(0), 0.0, vec3(0), 0.0, 0.0, 0.0);
    for (uint round = 0; round < (fading > 0.0 ? 2 : 1); ++round) {
        surface_slots =
            vec4[](vec4(hit.position, uv.x), vec4(hit.own_position, uv.y), vec4(given.to_eye, pixel),
                   vec4(given.normal, INSTANCE(hit.instance).element), vec4(srgb_encode(given.color), given.alpha));
        surface_uniforms =
            SHOT.parameters + uint64_t(MATERIAL(surface_material).parameters + min(round, 1)) * parameter_bytes;
        surface_run(MATERIAL(surface_material).shader);
        const float share = round == 0 ? 1.0 - fading : fading;
        const vec4 color = tamed(surface_slots[0]), glow = tamed(surface_slots[1]);
        const vec3 amounts = min(tamed(surface_slots[3]).xyz, 1.0) * share;
        surface.color += srgb_decode(color.rgb) * share;
        surface.alpha += color.a * share;
        surface.emissive += srgb_decode(glow.rgb) * (glow.a * share);
        surface.normal += safe_normalize(surface_slots[2].xyz, given.normal) * share;
        surface.metallic += amounts.x;
        surface.roughness += amounts.y;
        surface.occlusion += amounts.z;
    }
    surface.normal = safe_normalize(surface.normal, given.normal);
}

// From a pixel and a triangle to the surface that is there. Every kind of mesh and material comes this way.
#ifndef SCENE_SHADING_SURFACE_GLSL
#define SCENE_SHADING_SURFACE_GLSL

#include "scene/shot.glsl"

// Where a pixel's ray meets a triangle. Vectors are in the world's space.
struct Hit {
    uint instance;
    uvec3 corners;
    vec3 weights;
    vec3 weights_across; // How they change to the next pixel.
    vec3 weights_down;
    vec3 own_position; // In the mesh's space.
    vec3 position;
    vec3 ray;         // Not of unit length.
    vec3 face_normal; // On the front, and not of unit length.
    vec3 to_second;   // The gradients of the second and third weights.
    vec3 to_third;
};

Hit find_hit(View view, vec2 pixel, uint64_t id) {
    Hit hit;
    hit.instance = instance_of(id);
    const uint mesh = INSTANCE(hit.instance).mesh;
    const Affine world = world_in(view, hit.instance);
    hit.corners = Triangles(MESH(mesh).triangles).at[triangle_of(id)];
    Vertices vertices = vertices_of(hit.instance);
    const mat3 own = mat3(vertices.at[hit.corners.x].position, vertices.at[hit.corners.y].position,
                          vertices.at[hit.corners.z].position);
    const vec3 first = move_point(world, own[0]);
    const vec3 u = move_vector(world, own[1] - own[0]), v = move_vector(world, own[2] - own[0]);
    const vec3 normal = cross(u, v);
    const float per_square = 1.0 / max(dot(normal, normal), 1e-37);
    hit.to_second = cross(v, normal) * per_square;
    hit.to_third = cross(normal, u) * per_square;
    hit.face_normal = (INSTANCE(hit.instance).flags & is_mirrored) != 0 ? -normal : normal;

    const vec3 right = view.to_view.x.xyz / view.focal, down = view.to_view.y.xyz / view.focal;
    const vec3 aside = right * (pixel.x - view.center.x) + down * (pixel.y - view.center.y);
    const vec3 from_first = eye_of(view) - first + (view.parallel != 0 ? aside : vec3(0));
    hit.ray = view.to_view.z.xyz + (view.parallel != 0 ? vec3(0) : aside);
    const float facing = dot(normal, hit.ray);
    const float per_facing = abs(facing) > 1e-37 ? 1.0 / facing : 0.0;
    const float z = -dot(normal, from_first) * per_facing;
    const mat2x3 gradients = mat2x3(hit.to_second, hit.to_third);
    // Snapping can put a pixel outside its triangle: a little, or far if it is seen edge on.
    const vec2 at = clamp((from_first + hit.ray * z) * gradients, -0.25, 1.25);
    const vec2 across = (right - hit.ray * (dot(normal, right) * per_facing)) * gradients * divisor(view, z);
    const vec2 below = (down - hit.ray * (dot(normal, down) * per_facing)) * gradients * divisor(view, z);
    hit.weights = vec3(1.0 - at.x - at.y, at);
    hit.weights_across = vec3(-across.x - across.y, across);
    hit.weights_down = vec3(-below.x - below.y, below);
    hit.own_position = own * hit.weights;
    hit.position = first + u * at.x + v * at.y;
    return hit;
}

// On the side of the eye.
vec3 facing_normal(Hit hit) {
    return safe_normalize(dot(hit.face_normal, hit.ray) < 0.0 ? hit.face_normal : -hit.face_normal,
                          -normalize(hit.ray));
}

#define CORNER(hit, which) AttributeList(MESH(INSTANCE(hit.instance).mesh).attributes).at[hit.corners.which]

// The texture coordinates of the three corners.
mat3x2 corner_uvs(Hit hit, MapRecord map) {
    const mat3x2 uv = (map.how & on_second_uv) != 0
                          ? mat3x2(CORNER(hit, x).second_uv, CORNER(hit, y).second_uv, CORNER(hit, z).second_uv)
                          : mat3x2(CORNER(hit, x).uv, CORNER(hit, y).uv, CORNER(hit, z).uv);
    const mat2x3 rows = mat2x3(map.u, map.v);
    return mat3x2(vec3(uv[0], 1) * rows, vec3(uv[1], 1) * rows, vec3(uv[2], 1) * rows);
}

// With straight alpha. `across` and `down` are how `uv` changes to the next pixel.
vec4 sample_map(MapRecord map, vec2 uv, vec2 across, vec2 down) {
    const TextureRecord record = Textures(SHOT.textures).at[map.texture];
    if (map.how >= clamps_u) {
        const uvec2 how = uvec2(map.how, map.how >> 1);
        const vec2 texel = 1.0 / vec2(textureSize(read_images[nonuniformEXT(record.image)], 0));
        const vec2 rim = min(max(0.5 * texel, abs(across) + abs(down)), 0.5);
        uv = mix(uv, 1.0 - abs(mod(uv, 2.0) - 1.0), notEqual(how & mirrors_u, uvec2(0)));
        uv = mix(uv, clamp(uv, rim, 1.0 - rim), notEqual(how & (clamps_u | mirrors_u), uvec2(0)));
    }
    const vec4 texel = textureGrad(
        nonuniformEXT(sampler2D(read_images[nonuniformEXT(record.image)], samplers[nonuniformEXT(map.how & 0xff)])), uv,
        across, down);
    return record.premultiplied != 0 && texel.a > 0.0 ? vec4(texel.rgb / texel.a, texel.a) : texel;
}

vec4 sample_map(Hit hit, MapRecord map) {
    const mat3x2 uv = corner_uvs(hit, map);
    return sample_map(map, uv * hit.weights, uv * hit.weights_across, uv * hit.weights_down);
}

// The alpha of a sprite that has no picture.
float disc_at(vec2 own_position) {
    const float inside = max(1.0 - 4.0 * dot(own_position, own_position), 0.0);
    return inside * inside;
}

// The material's, the instance's and the vertices'.
vec4 plain_color(Hit hit) {
    vec4 color = MATERIAL(INSTANCE(hit.instance).material).color * INSTANCE(hit.instance).color;
    if ((MESH(INSTANCE(hit.instance).mesh).flags & mesh_colored) != 0) {
        const mat3x4 roots = mat3x4(unpackUnorm4x8(CORNER(hit, x).color), unpackUnorm4x8(CORNER(hit, y).color),
                                    unpackUnorm4x8(CORNER(hit, z).color));
        color *= max(matrixCompMult(roots, roots) * hit.weights, 0.0);
    }
    if ((INSTANCE(hit.instance).flags & is_sprite) != 0 &&
        (MATERIAL(INSTANCE(hit.instance).material).maps & 1 << color_map) == 0) {
        color.a *= disc_at(hit.own_position.xy);
    }
    return color;
}

bool is_cut_out(View view, vec2 pixel, uint64_t id) {
    const Hit hit = find_hit(view, pixel, id);
    const uint material = INSTANCE(hit.instance).material;
    const float mapped =
        (MATERIAL(material).maps & 1 << color_map) != 0 ? sample_map(hit, MATERIAL(material).map[color_map]).a : 1.0;
    return plain_color(hit).a * mapped < MATERIAL(material).cutoff;
}

struct Surface {
    vec3 position;
    vec3 to_eye;
    vec3 face_normal; // These two are on the side of the eye.
    vec3 normal;
    vec3 color;
    float alpha;
    vec3 emissive;
    float metallic;
    float roughness;
    float occlusion;
};

vec3 vertex_normal(Hit hit, vec3 otherwise) {
    if ((MESH(INSTANCE(hit.instance).mesh).flags & mesh_flat) != 0) {
        return otherwise;
    }
    Vertices vertices = vertices_of(hit.instance);
    const vec3 own =
        mat3(unpack_direction(vertices.at[hit.corners.x].normal), unpack_direction(vertices.at[hit.corners.y].normal),
             unpack_direction(vertices.at[hit.corners.z].normal)) *
        hit.weights;
    const float turned = (INSTANCE(hit.instance).flags & is_mirrored) != 0 ? -1.0 : 1.0;
    return safe_normalize(move_vector(cofactors(INSTANCE(hit.instance).world), own) * turned, otherwise);
}

// `bump` has x to the right of the texture and y up it, as in glTF, where v runs down.
vec3 bumped(Hit hit, vec3 normal, MapRecord map, vec3 bump) {
    const uint given = (INSTANCE(hit.instance).flags & is_deformed) != 0 ? 0 : CORNER(hit, x).tangent;
    vec3 right;
    float hand;
    if (given != 0) {
        const mat3 tangents = mat3(unpack_direction(given), unpack_direction(CORNER(hit, y).tangent),
                                   unpack_direction(CORNER(hit, z).tangent));
        right = move_vector(INSTANCE(hit.instance).world, tangents * hit.weights);
        hand = ((given & 1) != 0) != ((INSTANCE(hit.instance).flags & is_mirrored) != 0) ? -1.0 : 1.0;
    } else {
        const mat3x2 uv = corner_uvs(hit, map);
        const vec3 rising_u = hit.to_second * (uv[1].x - uv[0].x) + hit.to_third * (uv[2].x - uv[0].x);
        const vec3 rising_v = hit.to_second * (uv[1].y - uv[0].y) + hit.to_third * (uv[2].y - uv[0].y);
        hand = dot(cross(rising_v, rising_u), hit.face_normal) < 0.0 ? -1.0 : 1.0;
        right = cross(normal, rising_v) * hand;
    }
    right = safe_normalize(right - normal * dot(right, normal), vec3(0));
    return safe_normalize(right * bump.x + cross(normal, right) * (hand * bump.y) + normal * bump.z, normal);
}

// Finds the mixture of metal and dielectric that has the surface's colour as its diffuse one, and this specular one.
void from_specular(inout Surface surface, vec4 specular) {
    const float mirrored = max(specular.r, max(specular.g, specular.b));
    const vec3 diffuse = surface.color * (1.0 - mirrored) / 0.96;
    const float b = max(diffuse.r, max(diffuse.g, diffuse.b)) + mirrored - 0.08;
    const float metal = mirrored < 0.04 ? 0.0 : clamp((sqrt(b * b - 0.16 * (0.04 - mirrored)) - b) / 0.08, 0.0, 1.0);
    surface.color = min(diffuse + max(specular.rgb - 0.04 * (1.0 - metal), 0.0), 1.0);
    surface.metallic = metal;
    surface.roughness = 1.0 - specular.a;
}

#ifdef SURFACES
#include "scene/surfaces/call.glsl"
#endif

Surface surface_at(Hit hit) {
    const uint material = INSTANCE(hit.instance).material;
    const uint flags = INSTANCE(hit.instance).flags;
    Surface surface;
    surface.position = hit.position;
    surface.to_eye = -normalize(hit.ray);
    surface.face_normal = safe_normalize(hit.face_normal, surface.to_eye);
    surface.normal = vertex_normal(hit, surface.face_normal);
    surface.emissive = MATERIAL(material).emissive * INSTANCE(hit.instance).color.rgb;
    surface.metallic = MATERIAL(material).metallic;
    surface.roughness = MATERIAL(material).roughness;
    surface.occlusion = 1.0;
    vec4 color = plain_color(hit);
    vec4 shine = vec4(1);
    // One call of the sampler serves them all, which keeps the kernel small.
    for (uint maps = MATERIAL(material).maps; maps != 0; maps &= maps - 1) {
        const uint which = min(findLSB(maps), map_count - 1);
        const MapRecord map = MATERIAL(material).map[which];
        const vec4 texel = sample_map(hit, map);
        color *= which == color_map ? texel : vec4(1);
        shine = which == metallic_map ? texel : shine;
        surface.roughness *= which == roughness_map ? texel.g : 1.0;
        surface.emissive *= which == emissive_map ? texel.rgb * texel.a : vec3(1);
        surface.occlusion *= which == occlusion_map ? mix(1.0, texel.r, MATERIAL(material).occlusion) : 1.0;
        if (which == normal_map && texel.a > 0.0) {
            const float scale = MATERIAL(material).normal_scale;
            surface.normal = bumped(hit, surface.normal, map, (texel.rgb * 2.0 - 1.0) * vec3(scale, scale, 1));
        }
    }
    if ((flags & is_double_sided) != 0 && dot(surface.face_normal, surface.to_eye) < 0.0) {
        surface.face_normal = -surface.face_normal;
        surface.normal = -surface.normal;
    }
    surface.color = color.rgb;
    surface.metallic *= shine.b;
    if (MATERIAL(material).specular != 0) {
        from_specular(surface, shine * unpackUnorm4x8(MATERIAL(material).specular));
    }
    surface.alpha = color.a;
#ifdef SURFACES
    if ((flags & has_shader) != 0) {
        call_shader(hit, surface);
    }
#endif
    surface.alpha = (flags & is_blended) != 0 ? clamp(surface.alpha, 0.0, 1.0) : 1.0;
    return surface;
}

#endif

#include "nodes/scene/family.hpp"

namespace ghost::nodes::scenes {
namespace {

constexpr auto alpha_modes = std::to_array<std::string_view>({"opaque", "mask", "blend", "add"});

enum class Edges : std::uint8_t { repeat, clamp, mirror };
constexpr auto edge_modes = std::to_array<std::string_view>({"repeat", "clamp", "mirror"});

std::uint32_t sampler_for(Edges edges) {
    return std::array{scene::repeating, scene::clamping, scene::mirroring}[std::to_underlying(edges)];
}

float share(double value) { return static_cast<float>(within(value, 0, 1)); }

} // namespace

std::uint32_t flags_for(AlphaMode alpha, bool double_sided, bool is_unlit) {
    constexpr std::array modes{0U, scene::is_masked, scene::is_blended, scene::is_blended | scene::is_additive};
    return modes[std::to_underlying(alpha)] | (double_sided ? scene::is_double_sided : 0) |
           (is_unlit ? scene::is_unlit : 0);
}

void add_materials(Registry& registry) {
    using pin::image;
    registry.add(node(
        "material.pbr",
        "A surface as glTF describes one. Each map multiplies the value before it, and may be any image.",
        {pin::color("color"),
         image("color_map"),
         fraction("metallic", 0),
         image("metallic_map").doc("Its blue, or its grey"),
         fraction("roughness", 0.5),
         image("roughness_map").doc("Its green, or its grey"),
         pin::color("emissive", 0, 0, 0),
         number("emission", 1).range(0, 20).doc("Multiplies the emissive colour"),
         image("emissive_map"),
         number("normal_scale", 1).range(0, 4),
         image("normal_map").doc("Green is up the texture, as in glTF"),
         fraction("occlusion", 1).doc("How much its map counts"),
         image("occlusion_map").doc("Its red, or its grey"),
         choice("alpha", alpha_modes),
         fraction("cutoff", 0.5).doc("A mask cuts out what has less alpha"),
         boolean("double_sided"),
         unlit,
         pin::vec2("uv_scale", 1, 1),
         pin::vec2("uv_offset"),
         choice("edges", edge_modes)},
        {pin::material("out")},
        [](Context& context, Color color, Wire color_map, double metallic, Wire metallic_map, double roughness,
           Wire roughness_map, Color emissive, double emission, Wire emissive_map, double normal_scale, Wire normal_map,
           double occlusion, Wire occlusion_map, AlphaMode alpha, double cutoff, bool double_sided, bool is_unlit,
           Vec2 uv_scale, Vec2 uv_offset, Edges edges) {
            using scene::narrow;
            using scene::Usage;
            scene::MaterialRecord record{.color = narrow(linear(color)),
                                         .emissive = narrow(Vec3(linear(emissive)) * within(emission, 0, 1e6)),
                                         .metallic = share(metallic),
                                         .roughness = share(roughness),
                                         .normal_scale = narrow(normal_scale),
                                         .occlusion = share(occlusion),
                                         .cutoff = share(cutoff),
                                         .flags = flags_for(alpha, double_sided, is_unlit)};
            // An offset that scrolls for hours must not lose its precision.
            const Vec2 offset = edges == Edges::clamp ? uv_offset : uv_offset - (2.0 * glm::floor(uv_offset / 2.0));
            record.map.fill({.how = sampler_for(edges),
                             .u = narrow(Vec3(uv_scale.x, 0, offset.x)),
                             .v = narrow(Vec3(0, uv_scale.y, offset.y))});
            scene::Textures& textures = world(context).textures;
            scene::Materials& materials = world(context).materials;
            const MaterialHandle material = context.local<scene::Owned<scene::Materials>>(materials).handle;
            materials.set(material, record,
                          {textures.of(color_map, Usage::color), textures.of(metallic_map, Usage::data),
                           textures.of(roughness_map, Usage::data), textures.of(normal_map, Usage::data),
                           textures.of(emissive_map, Usage::color), textures.of(occlusion_map, Usage::data)});
            return material;
        }));
}

} // namespace ghost::nodes::scenes

#include "shader/glsl/dialects.hpp"
#include "shader/glsl/lexer.hpp"
#include "shader/glsl/outline.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::shader::glsl {
namespace {

// What a material has room for.
constexpr std::size_t most_images = 6;
constexpr std::uint32_t most_uniform_bytes = 1024;

/// The first three functions stand in for those of spirv/surface_port.glsl.
std::vector<Supply> surface_supplies() {
    return {
        {"ghost_take", "vec4 ghost_take(int slot) { return vec4(slot); }"},
        {"ghost_give", "void ghost_give(int slot, vec4 value) {}"},
        {"ghost_read", "vec4 ghost_read(int image, vec2 uv, float level) { return vec4(0); }"},
        {"ghost_texture", "vec4 ghost_texture(int image, vec2 uv) { return ghost_read(image, uv, -1.0); }"},
        {"ghost_textureLod",
         "vec4 ghost_textureLod(int image, vec2 uv, float level) { return ghost_read(image, uv, max(level, 0.0)); }"},
        {"Surface", "struct Surface { vec3 position; vec3 local; vec3 view; vec2 uv; float pixel; int instance;"
                    "  vec3 normal; vec4 color; vec3 emissive; float emission; float metallic; float roughness;"
                    "  float occlusion; };"}};
}

constexpr std::string_view entry = R"(
    void ghost_surface() {
        vec4 a = ghost_take(0), b = ghost_take(1), c = ghost_take(2), d = ghost_take(3);
        Surface s = Surface(a.xyz, b.xyz, c.xyz, vec2(a.w, b.w), c.w, int(d.w), d.xyz, ghost_take(4), vec3(0), 1.0,
                            0.0, 0.5, 1.0);
        surface(s);
        ghost_give(0, s.color);
        ghost_give(1, vec4(s.emissive, s.emission));
        ghost_give(2, vec4(s.normal, 0));
        ghost_give(3, vec4(s.metallic, s.roughness, s.occlusion, 0));
    })";

/// Makes each sampler2D the number of one of the material's maps.
Tokens number_images(Assembly& assembly, Run tokens) {
    Tokens numbered;
    for (const Item& item : outline(tokens)) {
        if (item.kind != Item::Kind::variables || !item.has("uniform") || at(item.type, 0) != "sampler2D") {
            numbered.append_range(item.all);
            continue;
        }
        for (const Declarator& declarator : item.declarators) {
            const Token& name = declarator.name[0];
            const std::uint32_t number = assembly.binder.image_input(name.text);
            if (number >= most_images || !declarator.sizes.empty()) {
                assembly.sources.refuse(name.place,
                                        fmt::format("a surface shader has up to {} textures, one by one", most_images));
            }
            append(numbered, fmt::format("const int {} = {};", name.text, number), name.place);
        }
    }
    for (std::size_t index = 0; index < numbered.size(); ++index) {
        std::string& text = numbered[index].text;
        if (at(numbered, index + 1) == "(" && among(text, "texture texture2D textureLod")) {
            text = text == "textureLod" ? "ghost_textureLod" : "ghost_texture";
        } else if (text == "sampler2D") {
            text = "int";
        }
    }
    return numbered;
}

} // namespace

void assemble_surface(Assembly& assembly, Preprocessor& preprocessor, const Meanings& meanings) {
    preprocessor.unit.tokens = number_images(assembly, preprocessor.unit.tokens);
    append(preprocessor.unit.tokens, entry);
    const Host host{.stage = Stage::compute, .supplies = surface_supplies(), .entry = "ghost_surface"};
    const Module module = assembly.compile(std::move(preprocessor.unit), host);
    if (!module.reflection.resources.empty() || module.reflection.blocks.size() > 1) {
        assembly.sources.refuse({1}, "a surface shader takes only sampler2D textures and one set of uniforms");
    }
    assembly.add_pass({.name = "surface"}, module, meanings);
    assembly.effect.surface = true;
    for (const UniformBlock& block : assembly.effect.passes[0].blocks) {
        if (block.bytes > most_uniform_bytes) {
            assembly.sources.refuse({1}, fmt::format("its uniforms take {} bytes, and a surface shader may have {}",
                                                     block.bytes, most_uniform_bytes));
        }
    }
}

} // namespace ghost::shader::glsl

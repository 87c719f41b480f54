#include "shader/glsl/host.hpp"

#include "shader/glsl/lexer.hpp"
#include "shader/glsl/names.hpp"
#include "shader/glsl/outline.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace ghost::shader::glsl {
namespace {

/// A supply named `ghost_gl_X` stands in for gl_X.
std::vector<Supply> common_supplies(Stage stage) {
    std::vector<Supply> supplies{
        {"ghost_size", "uniform vec2 ghost_size;"},
        // Every image is a 2D texture. These read one as a rectangle, a line or a storage image.
        {"ghost_rect_texture", "vec4 ghost_rect_texture(sampler2D s, vec2 p) {"
                               "  return textureLod(s, p / vec2(textureSize(s, 0)), 0.0); }"},
        {"ghost_rect_textureSize", "ivec2 ghost_rect_textureSize(sampler2D s) { return textureSize(s, 0); }"},
        {"ghost_rect_texelFetch", "vec4 ghost_rect_texelFetch(sampler2D s, ivec2 p) { return texelFetch(s, p, 0); }"},
        {"ghost_line_texture",
         "vec4 ghost_line_texture(sampler2D s, float x) { return textureLod(s, vec2(x, 0), 0.0); }"},
        {"ghost_line_textureSize", "int ghost_line_textureSize(sampler2D s, int l) { return textureSize(s, 0).x; }"},
        {"ghost_line_texelFetch",
         "vec4 ghost_line_texelFetch(sampler2D s, int x, int l) { return texelFetch(s, ivec2(x, 0), 0); }"},
    };
    if (stage == Stage::fragment) {
        supplies.append_range(std::vector<Supply>{
            {"ghost_uv", "varying vec2 ghost_uv;"},
            {"ghost_gl_FragCoord", "vec4 ghost_gl_FragCoord = vec4(gl_FragCoord.xy, 0.5, 1);"},
            {"ghost_gl_FragColor", "out vec4 ghost_gl_FragColor;"},
            {"ghost_gl_FragData", "out vec4 ghost_gl_FragData[8];"},
            {"ghost_gl_FragDepth", "float ghost_gl_FragDepth;"},
            {"ghost_gl_FragDepthEXT", "float ghost_gl_FragDepthEXT;"},
            {"ghost_gl_FrontFacing", "bool ghost_gl_FrontFacing = true;"},
            {"ghost_gl_PointCoord", "vec2 ghost_gl_PointCoord = ghost_uv;"},
            {"ghost_gl_Color", "vec4 ghost_gl_Color = vec4(1);"},
            {"ghost_gl_TexCoord", "vec4 ghost_st = vec4(ghost_uv, 0, 1);"
                                  "vec4 ghost_gl_TexCoord[4] = vec4[4](ghost_st, ghost_st, ghost_st, ghost_st);"},
        });
    }
    return supplies;
}

/// Turns the textures that Vulkan or a pin cannot supply into sampler2D, and their reads into the host's functions.
void flatten_textures(Tokens& tokens, bool has_storage_inputs) {
    std::map<std::string, std::string> readers;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        Token& type = tokens[index];
        bool read_only = false;
        for (std::size_t before = index - 1; is_qualifier(at(tokens, before).text) && type == "image2D"; --before) {
            read_only |= tokens[before] == "readonly";
        }
        if (type == "sampler2DRect" || type == "sampler1D" || (read_only && has_storage_inputs)) {
            for (std::size_t name = index + 1; at(tokens, name).is_name(); name += 2) {
                readers[tokens[name].text] = type == "sampler1D" ? "ghost_line_" : "ghost_rect_";
                if (at(tokens, name + 1) != "," || !among(at(tokens, name + 3).text, ", ;")) {
                    break;
                }
            }
            type.text = "sampler2D";
        }
    }
    for (std::size_t index = 0; index + 2 < tokens.size() && !readers.empty(); ++index) {
        std::string& call = tokens[index].text;
        const auto reader = tokens[index + 1] == "(" ? readers.find(tokens[index + 2].text) : readers.end();
        if (reader != readers.end() && among(call, "texture textureSize texelFetch imageLoad imageSize")) {
            call = reader->second + (call == "imageLoad" ? "texelFetch" : call == "imageSize" ? "textureSize" : call);
        }
    }
}

} // namespace

void add_supplies(Tokens& tokens, const Host& host) {
    std::vector<Supply> supplies = common_supplies(host.stage);
    supplies.append_range(host.supplies);
    flatten_textures(tokens, host.stage == Stage::compute);
    std::unordered_set<std::string> wanted;
    for (Token& token : tokens) {
        if (token.text.starts_with("gl_") && std::ranges::contains(supplies, "ghost_" + token.text, &Supply::name)) {
            token.text.insert(0, "ghost_");
        }
        if (token.is_name()) {
            // A call of the shader's own function may yet turn out to be one of the host's.
            wanted.insert(token.text.starts_with(prefix::function) ? without_prefixes(token.text) : token.text);
        }
    }
    std::unordered_map<std::string, Run> declared; // With its declaration, if that can be moved.
    for (const Item& item : outline(tokens)) {
        if (item.has("varying") || item.has("in") || wanted.contains("surfaceSize")) {
            wanted.insert({"ghost_uv", "ghost_size"}); // For the value that stands in for it.
        }
        const bool movable = item.kind == Item::Kind::variables && !item.qualifiers.empty() && !item.has("const");
        for (const Declarator& declarator : item.declarators) {
            declared[declarator.name[0].text] = movable ? item.all : Run();
        }
        if (item.kind == Item::Kind::block && item.declarators.empty()) {
            for (const Token& token : item.type) {
                declared[token.text] = {};
            }
        }
    }
    // Last first, since a supply uses only those before it. What the shader declares for one moves ahead of it.
    std::vector<Tokens> needed;
    std::unordered_set<std::string> used;
    for (const Supply& supply : supplies | std::views::reverse) {
        if (!wanted.contains(supply.name) && !used.contains(supply.name)) {
            continue;
        }
        const auto [own, added] = declared.try_emplace(supply.name);
        Tokens& text = needed.emplace_back();
        if (added) {
            append(text, supply.text, supply.place);
        } else if (const Run item = own->second; used.contains(supply.name) && !item.empty()) {
            for (Token& token : std::span(tokens).subspan(item.data() - tokens.data(), item.size())) {
                text.push_back(std::exchange(token, {}));
            }
        }
        for (const Token& token : text) {
            used.insert(token.text);
        }
    }
    tokens.insert_range(tokens.begin(), needed | std::views::reverse | std::views::join | std::ranges::to<Tokens>());
    std::erase_if(tokens, [](const Token& token) { return token.text.empty(); });
}

} // namespace ghost::shader::glsl

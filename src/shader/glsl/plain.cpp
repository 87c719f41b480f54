#include "shader/glsl/compute.hpp"
#include "shader/glsl/dialects.hpp"
#include "shader/glsl/lexer.hpp"
#include "shader/glsl/limits.hpp"
#include "shader/glsl/repairs.hpp"
#include "shader/glsl/shadertoy.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::shader::glsl {
namespace {

constexpr std::string_view backbuffers = "backbuffer backBuffer bb prevFrame texPreviousFrame";

bool mentions(Run tokens, std::string_view name) { return std::ranges::contains(tokens, name, &Token::text); }

/// The uniforms that glslViewer, The Book of Shaders, GLSL Sandbox, twigl, KodeLife and Bonzomatic fill.
Meanings plain_meanings() {
    Meanings meanings;
    meanings.fills.insert({
        {"u_time", {Fill::time, 1, true}},
        {"u_delta", {Fill::time_delta}},
        {"u_frame", {Fill::frame}},
        {"u_date", {Fill::date_from_0, 4}},
        {"u_resolution", {Fill::resolution, 2}},
        {"u_mouse", {Fill::mouse_unit, 2, true, 1}},
        {"mouse", {Fill::mouse_unit, 2, true}},
        {"fGlobalTime", {Fill::time, 1, true}},
        {"fFrameTime", {Fill::time_delta}},
        {"v2Resolution", {Fill::resolution, 2}},
    });
    return meanings;
}

/// GLSL Sandbox and Bonzomatic ignore alpha. A shader is theirs if it asks for nothing that they lack.
bool ignores_alpha(const Module& module, bool has_version) {
    const auto declares = [&](std::string_view names) {
        return std::ranges::count_if(module.declared, [&](const Declared& one) { return among(one.name, names); });
    };
    const auto marks = declares("resolution mouse surfacePosition surfaceSize") + declares(backbuffers);
    const bool sandbox = marks > 0 && marks + declares("time ghost_uv ghost_size") == std::ssize(module.declared);
    return (sandbox && !has_version) || declares("v2Resolution") > 0;
}

/// glslViewer sizes a buffer by the comment after its sampler: `// 0.5` or `// 512x256`.
void read_size(Target& target, const Module& module) {
    const Tokens note = lex(module.find(target.name).note);
    if (at(note, 0).kind != Token::Kind::number) {
        return;
    }
    const std::string& size = note[0].text;
    if (const std::size_t by = size.find('x'); by != std::string::npos) {
        target.width = size.substr(0, by);
        target.height = size.substr(by + 1);
    } else if (size.find_first_not_of("0123456789.") == std::string::npos) {
        target.width = "$WIDTH * " + size;
        target.height = "$HEIGHT * " + size;
    }
}

class Plain {
public:
    explicit Plain(Assembly& assembly) : assembly_(assembly), effect_(assembly.effect) {}

    void assemble() {
        const File& file = assembly_.file();
        Preprocessor first = read("");
        const Tokens& tokens = first.unit.tokens;
        const bool has_main = defines(tokens, "main");
        if (!has_main && defines(tokens, "surface") && mentions(tokens, "Surface") && !mentions(tokens, "mainImage")) {
            assemble_surface(assembly_, first, meanings_);
            return;
        }
        const bool has_transition = !has_main && defines(tokens, "transition") &&
                                    (mentions(tokens, "getFromColor") || mentions(tokens, "getToColor"));
        const bool has_main_image = !has_transition && (mentions(tokens, "mainImage") || first.defined("mainImage"));
        effect_.compute = has_extension(file, ".comp") || mentions(tokens, "local_size_x");
        effect_.bottom_up = !effect_.compute;
        effect_.opaque = has_main_image && !effect_.compute;
        host_.stage = effect_.compute ? Stage::compute : Stage::fragment;
        supply_shadertoy(host_, meanings_, {any_sampler, any_sampler, any_sampler, any_sampler});
        if (has_main_image) {
            const bool has_levels = mentions(tokens, "textureLod") || mentions(tokens, "textureGrad");
            meanings_.sampling = {has_levels ? Sampling::Filter::mipmap : Sampling::Filter::linear,
                                  Sampling::Wrap::repeat};
        }
        if (!has_main && has_main_image) {
            call_main_image(first, host_);
        } else if (!has_main && mentions(tokens, "transition")) {
            call_transition(first);
        } else if (!mentions(tokens, "main")) {
            assembly_.sources.refuse({1}, "the shader has no function main, mainImage, transition or surface");
        } else if (!effect_.compute) {
            add_passes(first.unit);
            return;
        }
        const Module module = assembly_.compile(std::move(first.unit), host_);
        effect_.compute ? add_compute_pass(assembly_, module, meanings_)
                        : assembly_.add_pass({.name = "image"}, module, meanings_);
    }

private:
    Preprocessor read(const std::string& macro) const {
        Preprocessor preprocessor(assembly_.sources, assembly_.files, assembly_.file().text.contains("mainImage"));
        if (!macro.empty()) {
            preprocessor.define(macro);
        }
        preprocessor.read(1);
        return preprocessor;
    }

    void call_transition(Preprocessor& preprocessor) {
        assembly_.binder.image_input("from");
        assembly_.binder.image_input("to");
        assembly_.binder.input({.name = "progress", .low = 0, .high = 1});
        meanings_.fills["ratio"] = {Fill::aspect};
        host_.supplies.append_range(std::vector<Supply>{
            {"progress", "uniform float progress;"},
            {"ratio", "uniform float ratio;"},
            {"getFromColor", "uniform sampler2D ghost1_from;"
                             "vec4 getFromColor(vec2 uv) { return textureLod(ghost1_from, uv, 0.0); }"},
            {"getToColor", "uniform sampler2D ghost1_to;"
                           "vec4 getToColor(vec2 uv) { return textureLod(ghost1_to, uv, 0.0); }"},
        });
        preprocessor.read_host("void ghost_transition() { gl_FragColor = transition(ghost_uv); }");
        host_.entry = "ghost_transition";
    }

    std::uint32_t add_target(const std::string& name, gpu::Format format) {
        const auto index = static_cast<std::uint32_t>(effect_.targets.size());
        effect_.targets.push_back({name, format, true});
        meanings_.textures[name] = {.source = Texture::Source::target, .index = index};
        return index;
    }

    /// glslViewer compiles the file once more for each buffer, with that buffer's macro defined.
    void add_passes(const Unit& main) {
        std::vector<std::pair<std::string, std::optional<std::uint32_t>>> passes;
        for (const auto& [macro, sampler] : {std::pair("BUFFER_", "u_buffer"), {"DOUBLE_BUFFER_", "u_doubleBuffer"}}) {
            for (std::size_t number = 0; number < limits::passes / 2; ++number) {
                if (const std::string name = macro + std::to_string(number); main.tested.contains(name)) {
                    passes.emplace_back(name, add_target(sampler + std::to_string(number), gpu::Format::rgba32f));
                }
            }
        }
        passes.emplace_back();
        if (main.tested.contains("POSTPROCESSING")) {
            passes.back().second = add_target("u_scene", gpu::Format::rgba8);
            passes.emplace_back("POSTPROCESSING", std::nullopt);
        }
        for (auto [macro, target] : passes) {
            const Module module = assembly_.compile(macro.empty() ? main : read(macro).unit, host_);
            if (macro.empty()) {
                effect_.opaque |= ignores_alpha(module, main.has_version);
            }
            if (target) {
                read_size(effect_.targets[*target], module);
            }
            add_host_textures(module, target);
            assembly_.add_pass({.name = macro.empty() ? "image" : macro, .target = target}, module, meanings_);
        }
    }

    /// The last frame, which makes the picture a target; and Bonzomatic's spectrum.
    void add_host_textures(const Module& module, std::optional<std::uint32_t>& target) {
        for (const Reflection::Resource& resource : module.reflection.resources) {
            if (among(resource.name, backbuffers) && (!target || effect_.shown)) {
                target = effect_.shown = effect_.shown ? *effect_.shown : add_target(resource.name, gpu::Format::rgba8);
                meanings_.textures[resource.name] = {
                    .source = Texture::Source::target, .index = *target, .sampling = {Sampling::Filter::nearest}};
            } else if (resource.name.starts_with("texFFT")) {
                meanings_.textures[resource.name] = {.source = Texture::Source::input,
                                                     .input = assembly_.binder.image_input(resource.name),
                                                     .unwired = Texture::Source::spectrum,
                                                     .index = 1024};
            }
        }
    }

    Assembly& assembly_;
    Effect& effect_;
    Host host_;
    Meanings meanings_ = plain_meanings();
};

} // namespace

void assemble_plain(Assembly& assembly) { Plain(assembly).assemble(); }

} // namespace ghost::shader::glsl

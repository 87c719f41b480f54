#include "shader/glsl/dialects.hpp"
#include "shader/glsl/isf_inputs.hpp"
#include "shader/glsl/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace ghost::shader::glsl {
namespace {

constexpr std::string_view vertex_start = R"(void isf_vertShaderInit() {
    isf_FragNormCoord = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    gl_Position = vec4(isf_FragNormCoord * 2.0 - 1.0, 0, 1);
})";

std::vector<Supply> built_ins(Stage stage, Meanings& meanings) {
    std::vector<Supply> supplies;
    const auto uniform = [&](std::string_view type, const char* name, Fill fill) {
        supplies.push_back({name, fmt::format("uniform {} {};", type, name)});
        meanings.fills[name] = {fill};
    };
    uniform("int", "PASSINDEX", Fill::pass_index);
    uniform("vec2", "RENDERSIZE", Fill::resolution);
    uniform("float", "TIME", Fill::time);
    uniform("float", "TIMEDELTA", Fill::time_delta);
    uniform("vec4", "DATE", Fill::date);
    uniform("int", "FRAMEINDEX", Fill::frame);
    const bool vertex = stage == Stage::vertex;
    if (vertex) {
        supplies.append_range(std::vector<Supply>{
            {"ghost_uv", "varying vec2 ghost_uv;"},
            {"isf_FragNormCoord", "vec2 isf_FragNormCoord;"},
            {"isf_vertShaderInit", std::string(vertex_start)},
        });
    } else {
        supplies.push_back({"isf_FragNormCoord", "vec2 isf_FragNormCoord = ghost_uv;"});
    }
    // A third argument is a bias to the level of detail, and these images have one level.
    const auto reader = [&](const char* name, std::string_view parameters, std::string_view place) {
        supplies.push_back(
            {name, fmt::format("vec4 {0}(sampler2D s{1}) {{ return textureLod(s, {2}, 0.0); }}"
                               "vec4 {0}(sampler2D s{1}, float bias) {{ return textureLod(s, {2}, 0.0); }}",
                               name, parameters, place)});
    };
    reader("IMG_PIXEL", ", vec2 p", "p / vec2(textureSize(s, 0))");
    reader("IMG_NORM_PIXEL", ", vec2 p", "p");
    reader("IMG_THIS_PIXEL", "", vertex ? "isf_FragNormCoord" : "ghost_uv");
    reader("IMG_THIS_NORM_PIXEL", "", vertex ? "isf_FragNormCoord" : "ghost_uv");
    supplies.append_range(std::vector<Supply>{
        {"IMG_SIZE", "vec2 IMG_SIZE(sampler2D s) { return vec2(textureSize(s, 0)); }"},
        {"isf_FragCoord", "vec2 isf_FragCoord = floor(isf_FragNormCoord * RENDERSIZE);"},
        {"isf_fragCoord", "vec2 isf_fragCoord = floor(isf_FragNormCoord * RENDERSIZE);"},
    });
    return supplies;
}

/// Whether a vertex shader does anything that having none would not.
bool does_more_than_start(Run tokens) {
    return std::ranges::any_of(
        tokens, [](const Token& token) { return !among(token.text, "void main ( ) { } ; isf_vertShaderInit"); });
}

class Isf {
public:
    explicit Isf(Assembly& assembly) : assembly_(assembly) {}

    void assemble(const Loose& header) {
        built_ins(Stage::fragment, declarations_.meanings);
        declare_inputs(assembly_, header, declarations_);
        for (const Loose& buffer : header["PERSISTENT_BUFFERS"].items) {
            const Loose name = buffer.key.empty() ? buffer : Loose{.text = buffer.key, .place = buffer.place};
            assembly_.effect.targets[target(name, buffer)].persistent = true;
        }
        const std::vector<Loose>& passes = header["PASSES"].items;
        if (passes.size() > limits::passes) {
            assembly_.sources.refuse(header["PASSES"].place, fmt::format("there are over {} passes", limits::passes));
        }
        std::vector<std::optional<std::uint32_t>> targets(std::max<std::size_t>(passes.size(), 1));
        for (std::size_t index = 0; index < passes.size(); ++index) {
            if (const Loose& name = passes[index]["TARGET"]; !name.text.empty()) {
                targets[index] = target(name, passes[index]);
            }
        }
        EffectPass pass = compile();
        for (std::size_t index = 0; index < targets.size(); ++index) {
            pass.name = fmt::format("pass {}", index);
            pass.target = targets[index];
            assembly_.effect.passes.push_back(pass);
        }
        assembly_.effect.shown = targets.back();
    }

private:
    /// Several passes may draw into one target, and each may say something of it.
    std::uint32_t target(const Loose& name, const Loose& json) {
        std::vector<Target>& targets = assembly_.effect.targets;
        const auto index =
            static_cast<std::uint32_t>(std::ranges::find(targets, name.text, &Target::name) - targets.begin());
        if (index == targets.size()) {
            targets.push_back({name.text, gpu::Format::rgba8});
            declarations_.add_texture(name, {.source = Texture::Source::target, .index = index});
        }
        Target& target = targets[index];
        target.persistent |= json["PERSISTENT"].truth();
        target.format = json["FLOAT"].truth() ? gpu::Format::rgba32f : target.format;
        target.width = json["WIDTH"] ? json["WIDTH"].text : target.width;
        target.height = json["HEIGHT"] ? json["HEIGHT"].text : target.height;
        return index;
    }

    Host host(Stage stage) const {
        Meanings unused;
        Host result{.stage = stage, .supplies = built_ins(stage, unused)};
        result.supplies.append_range(declarations_.supplies);
        return result;
    }

    void read(Preprocessor& preprocessor, std::uint32_t file) const {
        for (const char* line : {"vv_FragNormCoord isf_FragNormCoord", "vv_vertShaderInit isf_vertShaderInit"}) {
            preprocessor.define(line);
        }
        preprocessor.read(file);
    }

    std::optional<Module> compile_vertex() {
        for (const char* extension : {".vs", ".vert"}) {
            const auto name = std::filesystem::path(assembly_.file().path).filename().replace_extension(extension);
            File file = beside(assembly_.file(), name.native());
            auto text = assembly_.files.read(file.path);
            if (!text) {
                continue;
            }
            file.text = std::move(*text);
            Preprocessor preprocessor(assembly_.sources, assembly_.files);
            read(preprocessor, assembly_.sources.add(std::move(file)));
            if (!does_more_than_start(preprocessor.unit.tokens)) {
                break;
            }
            preprocessor.read_host(
                "void ghost_corner() { isf_vertShaderInit(); main(); ghost_uv = isf_FragNormCoord; }");
            Host vertex = host(Stage::vertex);
            vertex.entry = "ghost_corner";
            return assembly_.compile(std::move(preprocessor.unit), vertex);
        }
        return std::nullopt;
    }

    EffectPass compile() {
        EffectPass pass;
        Host fragment = host(Stage::fragment);
        if (const auto vertex = compile_vertex()) {
            assembly_.bind(pass, *vertex, declarations_.meanings);
            fragment.varyings = vertex->reflection.outputs;
        }
        Preprocessor preprocessor(assembly_.sources, assembly_.files);
        read(preprocessor, 1);
        assembly_.bind(pass, assembly_.compile(std::move(preprocessor.unit), fragment, pass.bindings),
                       declarations_.meanings);
        return pass;
    }

    Assembly& assembly_;
    IsfDeclarations declarations_;
};

} // namespace

Loose isf_header(const Sources& sources) {
    const File& file = sources[1];
    bool first = true; // Whether no code has come yet.
    for (Cursor cursor(file.text, 1); !cursor.done();) {
        if (!cursor.at_comment()) {
            first &= cursor.at_blank();
            cursor.advance();
            continue;
        }
        Cursor inside = cursor;
        const std::string_view comment = cursor.take_comment();
        inside.advance();
        while (inside.at_blank() || (inside.peek() == '*' && !inside.at("*/"))) {
            inside.advance();
        }
        const bool has_keys = comment.contains("ISFVSN") || comment.contains("\"INPUTS\"");
        if (inside.peek() == '{' && (has_keys || (first && has_extension(file, ".fs")))) {
            return read_loose(inside, sources);
        }
    }
    return {};
}

void assemble_isf(Assembly& assembly, const Loose& header) { Isf(assembly).assemble(header); }

} // namespace ghost::shader::glsl

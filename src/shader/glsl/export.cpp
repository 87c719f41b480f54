#include "shader/glsl/dialects.hpp"
#include "shader/glsl/limits.hpp"
#include "shader/glsl/shadertoy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace ghost::shader::glsl {
namespace {

/// Draws a face of Cube A. `ghost_pass - {}` is the face, in Vulkan's order.
constexpr std::string_view cube_entry = R"(void ghost_cube() {{
    vec2 ghost_s = ghost_uv * 2.0 - 1.0;
    vec3 ghost_ray[6] = vec3[6](vec3(1, -ghost_s.yx), vec3(-1, -ghost_s.y, ghost_s.x), vec3(ghost_s.x, 1, ghost_s.y),
        vec3(ghost_s.x, -1, -ghost_s.y), vec3(ghost_s.x, -ghost_s.y, 1), vec3(-ghost_s, -1));
    vec4 ghost_pixel = vec4(0);
    mainCubemap(ghost_pixel, gl_FragCoord.xy, vec3(0), normalize(ghost_ray[ghost_pass - {}]));
    gl_FragColor = ghost_pixel;
}})";

struct RenderPass {
    enum class Kind : std::uint8_t { buffer, cube, image }; ///< In the order that they are drawn.

    Kind kind = Kind::image;
    std::string name;
    const Loose* json = nullptr;
    std::uint32_t file = 0;
};

/// The first shader in an export, a reply or a list of either.
const Loose* find_passes(const Loose& json) {
    if (json["renderpass"]) {
        return &json["renderpass"];
    }
    for (const Loose& item : json.items) {
        if (const Loose* passes = find_passes(item)) {
            return passes;
        }
    }
    return nullptr;
}

class Export {
public:
    Export(Assembly& assembly, const Loose& passes) : assembly_(assembly), effect_(assembly.effect) {
        std::set<std::pair<std::string, std::string_view>> listed;
        for (const Loose& json : passes.items) {
            const Loose& type = json["type"];
            const std::string& name = json["name"].text.empty() ? type.text : json["name"].text;
            using enum RenderPass::Kind;
            const RenderPass pass{type.is("buffer")    ? buffer
                                  : type.is("cubemap") ? cube
                                                       : image,
                                  name.empty() ? "Image" : name, &json};
            // Some exports list a pass twice.
            if (!listed.emplace(pass.name, json["code"].text).second) {
                continue;
            }
            if (type.is("common")) {
                common_.push_back(add_source(pass));
            } else if (!type.is("sound")) {
                passes_.push_back(pass);
                passes_.back().file = add_source(pass);
            }
        }
        std::ranges::stable_sort(passes_, {}, [](const RenderPass& pass) {
            return std::pair(pass.kind, pass.name.back()); // The letter of "Buffer A" or "Buf A".
        });
        if (passes_.empty() || passes_.back().kind != RenderPass::Kind::image) {
            assembly.sources.refuse(passes.place, "the shader has no Image pass");
        }
        if (passes_.size() > limits::passes) {
            assembly.sources.refuse(passes.place, fmt::format("the shader has more than {} passes", limits::passes));
        }
    }

    void assemble() {
        effect_.opaque = true;
        for (const RenderPass& pass : passes_) {
            if (pass.kind == RenderPass::Kind::buffer) {
                effect_.targets.push_back({pass.name, gpu::Format::rgba32f, true});
            } else if (pass.kind == RenderPass::Kind::cube) {
                effect_.targets.push_back({pass.name, gpu::Format::rgba16f, true, true, "1024", "1024"});
            }
        }
        // The Image pass has the first claim on the plain names of inputs.
        for (const Loose& input : (*passes_.back().json)["inputs"].items) {
            channel(passes_.back(), input);
        }
        for (std::uint32_t index = 0; index < passes_.size(); ++index) {
            add(passes_[index], index);
        }
    }

private:
    std::uint32_t add_source(const RenderPass& pass) {
        const File& file = assembly_.file();
        return assembly_.sources.add(
            {fmt::format("{} ({})", file.name, pass.name), file.path, (*pass.json)["code"].text});
    }

    void add(const RenderPass& pass, std::uint32_t index) {
        Meanings meanings;
        std::array<std::string_view, 4> samplers{"sampler2D", "sampler2D", "sampler2D", "sampler2D"};
        for (const Loose& input : (*pass.json)["inputs"].items) {
            if (const double number = input["channel"].number().value_or(-1); number >= 0 && number < 4) {
                const Texture texture = channel(pass, input);
                meanings.textures[fmt::format("iChannel{}", static_cast<int>(number))] = texture;
                samplers.at(static_cast<std::size_t>(number)) =
                    std::array{"sampler2D", "samplerCube", "sampler3D"}.at(static_cast<std::size_t>(texture.shape));
            }
        }
        Host host;
        supply_shadertoy(host, meanings, samplers);
        Preprocessor preprocessor(assembly_.sources, assembly_.files, true);
        for (const std::uint32_t file : common_) {
            preprocessor.read(file);
        }
        preprocessor.read(pass.file);
        const bool cube = pass.kind == RenderPass::Kind::cube;
        if (cube) {
            preprocessor.read_host(fmt::format(cube_entry, effect_.passes.size()));
            host.entry = "ghost_cube";
            host.supplies.push_back({"ghost_pass", "uniform int ghost_pass;"});
            meanings.fills["ghost_pass"] = {Fill::pass_index};
        } else {
            call_main_image(preprocessor, host);
        }
        const Module module = assembly_.compile(std::move(preprocessor.unit), host);
        const auto target = pass.kind == RenderPass::Kind::image ? std::nullopt : std::optional(index);
        for (std::uint32_t face = 0; face < (cube ? 6U : 1U); ++face) {
            assembly_.add_pass({.name = pass.name, .target = target, .face = face}, module, meanings);
        }
    }

    Texture channel(const RenderPass& pass, const Loose& input) {
        const Loose& type = input.either("ctype", "type");
        const std::string& path = input.either("src", "filepath").text;
        const Loose& sampler = input["sampler"];
        Texture texture;
        texture.shape = type.is("cubemap")  ? Texture::Shape::cube
                        : type.is("volume") ? Texture::Shape::volume
                                            : Texture::Shape::flat;
        const bool picture = type.is("texture") || texture.shape != Texture::Shape::flat;
        const bool mipmap = sampler["filter"] ? sampler["filter"].is("mipmap") : picture;
        texture.sampling.filter = sampler["filter"].is("nearest") ? Sampling::Filter::nearest
                                  : mipmap                        ? Sampling::Filter::mipmap
                                                                  : Sampling::Filter::linear;
        if (sampler["wrap"] ? sampler["wrap"].is("repeat") : picture) {
            texture.sampling.wrap = Sampling::Wrap::repeat;
        }
        if (const auto drawn = target_of(input, path, texture.shape == Texture::Shape::cube)) {
            texture.source = Texture::Source::target;
            texture.index = *drawn;
        } else if (type.is("keyboard")) {
            texture.source = Texture::Source::keyboard;
        } else if (!type.is("buffer")) {
            texture.source = Texture::Source::input;
            texture.input = pin(pass, input["channel"].text, type.text + path);
            texture.linear_light = sampler["srgb"].truth();
            if (type.is("music") || type.is("musicstream") || type.is("mic")) {
                texture.unwired = Texture::Source::audio_rows;
            } else {
                texture.upside_down =
                    texture.shape == Texture::Shape::flat && sampler["vflip"] && !sampler["vflip"].truth();
                if (picture && !(type.is("texture") && find_picture(texture, path))) {
                    fall_back_on_noise(texture, path);
                }
            }
        }
        return texture;
    }

    /// An input names a buffer by the id of its output, and by a picture such as "buffer01.png" for Buffer B.
    std::optional<std::uint32_t> target_of(const Loose& input, std::string_view path, bool cube) const {
        if (!cube && !input.either("ctype", "type").is("buffer")) {
            return std::nullopt;
        }
        std::optional<std::uint32_t> by_letter;
        for (std::uint32_t index = 0; index < effect_.targets.size(); ++index) {
            const Loose& outputs = (*passes_[index].json)["outputs"];
            if (effect_.targets[index].cube != cube) {
                continue;
            }
            if (!outputs.items.empty() && input["id"] && outputs.items[0]["id"].text == input["id"].text) {
                return index;
            }
            if (path.contains(fmt::format("{}0{}.", cube ? "cubemap" : "buffer", passes_[index].name.back() - 'A'))) {
                by_letter = index;
            }
        }
        return by_letter;
    }

    /// Passes share iChannelN if they have the same thing on it.
    std::uint32_t pin(const RenderPass& pass, std::string_view number, const std::string& media) {
        std::string name = fmt::format("iChannel{}", number);
        if (media_.try_emplace(name, media).first->second != media) {
            name.insert(
                0, fmt::format("{}{}_", pass.kind == RenderPass::Kind::cube ? "cube" : "buffer", pass.name.back()));
        }
        return assembly_.binder.image_input(name);
    }

    bool find_picture(Texture& texture, const std::filesystem::path& path) {
        for (const std::filesystem::path& relative : {path.relative_path(), path.filename()}) {
            if (std::string file = beside(assembly_.file(), relative.native()).path;
                !relative.empty() && assembly_.files.exists(file)) {
                texture.unwired = Texture::Source::file;
                texture.index =
                    static_cast<std::uint32_t>(std::ranges::find(effect_.pictures, file) - effect_.pictures.begin());
                if (texture.index == effect_.pictures.size()) {
                    effect_.pictures.push_back(std::move(file));
                }
                return true;
            }
        }
        return false;
    }

    Assembly& assembly_;
    Effect& effect_;
    std::vector<std::uint32_t> common_;
    std::vector<RenderPass> passes_;
    std::map<std::string, std::string> media_; ///< What each plain name is taken for.
};

} // namespace

void assemble_export(Assembly& assembly) {
    Cursor cursor(assembly.file().text, 1);
    const Loose json = read_loose(cursor, assembly.sources);
    const Loose* passes = find_passes(json);
    if (!passes) {
        assembly.sources.refuse(json.place, json["Error"] ? "Shadertoy replied: " + json["Error"].text
                                                          : "this is no Shadertoy export: it has no \"renderpass\"");
    }
    Export(assembly, *passes).assemble();
}

} // namespace ghost::shader::glsl

#include "shader/glsl/isf_inputs.hpp"

#include "shader/glsl/shadertoy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ghost::shader::glsl {
namespace {

struct Type {
    std::string_view name;
    Input::Kind kind;
    std::string_view glsl;
};

constexpr std::array types{
    Type{"float", Input::Kind::number, "float"}, Type{"long", Input::Kind::integer, "int"},
    Type{"int", Input::Kind::integer, "int"},    Type{"bool", Input::Kind::boolean, "bool"},
    Type{"event", Input::Kind::trigger, "bool"}, Type{"point2D", Input::Kind::vec2, "vec2"},
    Type{"point3D", Input::Kind::vec3, "vec3"},  Type{"color", Input::Kind::color, "vec4"},
    Type{"image", Input::Kind::image, ""},       Type{"cube", Input::Kind::image, ""},
    Type{"audio", Input::Kind::image, ""},       Type{"audioFFT", Input::Kind::image, ""},
};

/// A list's numbers, or a single number four times.
std::vector<double> numbers(const Loose& json) {
    std::vector<double> result(json.number() ? 4 : 0, json.number().value_or(0));
    for (const Loose& item : json.items) {
        result.push_back(item.number().value_or(0));
    }
    return result;
}

void read_values(const Loose& json, Input& input) {
    using enum Input::Kind;
    const std::vector<double> given = numbers(json["DEFAULT"]);
    const std::vector<double> lows = numbers(json["MIN"]);
    const std::vector<double> highs = numbers(json["MAX"]);
    const std::size_t size = input.kind == color ? 4 : input.kind == vec3 ? 3 : input.kind == vec2 ? 2 : 1;
    input.value[3] = input.kind == color && given.size() == 3 ? 1 : 0;
    std::copy_n(given.begin(), std::min(given.size(), size), input.value.begin());
    if (input.kind == boolean || input.kind == trigger) {
        input.value[0] = input.kind == boolean && input.value[0] > 0;
    } else if (!json["VALUES"].items.empty() && input.kind == integer) {
        input.kind = choice;
        const std::vector<Loose>& labels = json["LABELS"].items;
        for (const double value : numbers(json["VALUES"])) {
            const std::size_t index = input.choices.size();
            input.choices.push_back(index < labels.size() ? labels[index].text : fmt::format("{}", value));
            input.choice_values.push_back(std::trunc(value));
        }
        if (given.empty() && !std::ranges::contains(input.choice_values, 0.0)) {
            input.value[0] = input.choice_values[0];
        } else if (!std::ranges::contains(input.choice_values, std::trunc(input.value[0]))) {
            input.choices.push_back(fmt::format("{}", input.value[0]));
            input.choice_values.push_back(std::trunc(input.value[0]));
        }
    } else if (input.kind != color) {
        const bool ranged = !lows.empty() && !highs.empty();
        if (given.empty() && input.kind == number) {
            input.value[0] = ranged ? (lows[0] + highs[0]) / 2 : 0.5;
        }
        if (ranged) {
            // One range serves every component, and takes in the default.
            std::vector<double> all(input.value.begin(), input.value.begin() + static_cast<std::ptrdiff_t>(size));
            all.append_range(lows);
            all.append_range(highs);
            input.low = std::ranges::min(all);
            input.high = std::ranges::max(all);
        }
    }
    if (input.kind == integer || input.kind == choice) {
        input.value[0] = std::trunc(input.value[0]);
    }
}

void declare_input(Assembly& assembly, const Loose& json, IsfDeclarations& declarations) {
    const Loose& name = json["NAME"];
    const Loose& stated = json["TYPE"];
    const auto type = std::ranges::find_if(types, [&](const Type& known) { return stated.is(known.name); });
    if (name.text.empty() || type == types.end()) {
        return; // As other hosts do. If the shader needs it, the compiler says so.
    }
    Input input{.name = name.text, .label = json["LABEL"].text, .kind = type->kind};
    if (type->kind != Input::Kind::image) {
        read_values(json, input);
        assembly.binder.input(std::move(input));
        declarations.meanings.fills.erase(name.text);
        declarations.supplies.push_back({name.text, fmt::format("uniform {} {};", type->glsl, name.text), name.place});
        return;
    }
    Texture texture{.source = Texture::Source::input, .input = assembly.binder.input(std::move(input))};
    if (stated.is("cube")) {
        texture.shape = Texture::Shape::cube;
    } else if (!stated.is("image")) {
        texture.unwired = stated.is("audio") ? Texture::Source::waveform : Texture::Source::spectrum;
        texture.index = static_cast<std::uint32_t>(std::clamp(json["MAX"].number().value_or(0), 0.0, 16384.0));
    }
    declarations.add_texture(name, texture);
}

void declare_import(Assembly& assembly, const Loose& json, IsfDeclarations& declarations) {
    const Loose name = json.key.empty() ? json["NAME"] : Loose{.text = json.key, .place = json.place};
    const Loose& path = json.kind == Loose::Kind::string ? json : json["PATH"];
    const bool cube = path.kind == Loose::Kind::list;
    if (name.text.empty() || !path) {
        return;
    }
    if (cube && path.items.size() != 6) {
        assembly.sources.refuse(path.place, "a cube needs the paths of six pictures");
    }
    std::vector<std::string>& pictures = assembly.effect.pictures;
    const auto first = static_cast<std::uint32_t>(pictures.size());
    Texture texture{.source = Texture::Source::file, .index = first};
    texture.shape = cube ? Texture::Shape::cube : Texture::Shape::flat;
    for (const Loose& face : cube ? std::span(path.items) : std::span(&path, 1)) {
        const File file = beside(assembly.file(), face.text);
        if (assembly.files.exists(file.path)) {
            pictures.push_back(file.path);
            continue;
        }
        if (!is_shadertoy_picture(face.text)) {
            assembly.sources.refuse(face.place, fmt::format("there is no file {} to import", file.name));
        }
        pictures.resize(first);
        texture.source = Texture::Source::input;
        texture.input = assembly.binder.image_input(name.text);
        texture.sampling.wrap = Sampling::Wrap::repeat;
        fall_back_on_noise(texture, face.text);
        break;
    }
    declarations.add_texture(name, texture);
}

} // namespace

void IsfDeclarations::add_texture(const Loose& name, const Texture& texture) {
    meanings.textures[name.text] = texture;
    const auto supply = [&](std::string_view suffix, std::string_view type, std::string_view value) {
        const std::string helper = fmt::format("_{}_{}", name.text, suffix);
        supplies.push_back({helper, fmt::format("{} {} = {};", type, helper, value), name.place});
    };
    const char* type = texture.shape == Texture::Shape::cube ? "samplerCube" : "sampler2D";
    supplies.push_back({name.text, fmt::format("uniform {} {};", type, name.text), name.place});
    supply("imgSize", "vec2", fmt::format("vec2(textureSize({}, 0))", name.text));
    supply("imgRect", "vec4", fmt::format("vec4(0, 0, textureSize({}, 0))", name.text));
    supply("flip", "bool", "false");
    supply("normTexCoord", "vec2", "isf_FragNormCoord");
    supply("texCoord", "vec2", fmt::format("isf_FragNormCoord * vec2(textureSize({}, 0))", name.text));
}

void declare_inputs(Assembly& assembly, const Loose& header, IsfDeclarations& declarations) {
    for (const Loose& json : header["INPUTS"].items) {
        declare_input(assembly, json, declarations);
    }
    for (const Loose& json : header["IMPORTED"].items) {
        declare_import(assembly, json, declarations);
    }
}

} // namespace ghost::shader::glsl

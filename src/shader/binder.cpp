#include "shader/binder.hpp"

#include <algorithm>

namespace ghost::shader {
namespace {

using Kind = Reflection::Resource::Kind;

constexpr std::array picture_names{"out", "output", "out_image", "outputImage", "result", "screen", "dst"};

/// Without the name of the struct or block that it is in.
std::string member_name(const std::string& path) {
    const std::size_t end = path.find_first_of(".[");
    return end != std::string::npos && path[end] == '.' ? path.substr(end + 1) : path;
}

/// The index of the part that has the name, which is added if there is none.
template <typename Part>
std::uint32_t index_of(std::vector<Part>& parts, Part part) {
    const auto index = static_cast<std::size_t>(std::ranges::find(parts, part.name, &Part::name) - parts.begin());
    if (index == parts.size()) {
        parts.push_back(std::move(part));
    }
    return static_cast<std::uint32_t>(index);
}

Input describe(const std::string& name, const Uniform& layout, const Meanings::Hint& hint) {
    using enum Input::Kind;
    const Input::Kind scalar = layout.scalar == Uniform::Scalar::f32 ? number : integer;
    Input input{.name = name, .kind = std::array{scalar, vec2, vec3, vec4}.at(layout.rows - 1), .count = layout.count};
    if (hint.range) {
        std::tie(input.low, input.high) = *hint.range;
    }
    std::vector<double> value = hint.value;
    value.resize(std::size_t{layout.rows} * layout.columns * layout.count, hint.kind == color);
    for (std::size_t index = hint.value.size(); !hint.value.empty() && index < value.size(); ++index) {
        value[index] = hint.kind == color && index == 3 ? 1 : value[index % hint.value.size()];
    }
    if (layout.columns == 1) {
        if (hint.kind && (hint.kind == color ? layout.rows >= 3 : layout.rows == 1) && layout.count == 1) {
            input.kind = *hint.kind;
            input.value[3] = hint.kind == color;
        }
        std::copy_n(value.begin(), layout.rows, input.value.begin());
        input.values = layout.count > 1 ? value : std::vector<double>();
        return input;
    }
    input.kind = matrix;
    for (std::size_t index = 0, given = 0; index < std::size_t{16} * layout.count; ++index) {
        const std::size_t row = index % 4;
        const std::size_t column = index / 4 % 4;
        const bool stated = !hint.value.empty() && row < layout.rows && column < layout.columns;
        input.values.push_back(stated ? value[given++] : static_cast<double>(row == column));
    }
    return input;
}

} // namespace

std::uint32_t Binder::input(Input input) {
    const auto [entry, added] = inputs_.try_emplace({input.name, input.kind == Input::Kind::image},
                                                    static_cast<std::uint32_t>(effect_.inputs.size()));
    if (added) {
        while (!taken_.insert(input.name).second) {
            input.name += '_';
        }
        effect_.inputs.push_back(std::move(input));
    }
    return entry->second;
}

void Binder::bind(EffectPass& pass, const Reflection& reflection, const Meanings& meanings) {
    std::map<std::string, std::uint32_t> sized;
    for (const Reflection::Resource& resource : reflection.resources) {
        if (resource.kind == Kind::texture || resource.kind == Kind::combined_texture) {
            sized[resource.name + "Resolution"] = static_cast<std::uint32_t>(pass.textures.size());
        }
        bind(pass, resource, meanings);
    }
    std::map<std::string, int> namesakes;
    for (const Reflection::Block& block : reflection.blocks) {
        for (const Reflection::Field& field : block.fields) {
            ++namesakes[member_name(field.path)];
        }
    }
    for (const Reflection::Block& block : reflection.blocks) {
        UniformBlock& bound = pass.blocks.emplace_back(block.binding, block.bytes);
        for (const Reflection::Field& field : block.fields) {
            const std::string name = namesakes[member_name(field.path)] == 1 ? member_name(field.path) : field.path;
            if (sized.contains(name) && field.layout.rows > 1 && !inputs_.contains({name, false})) {
                bound.uniforms.push_back(field.layout);
                bound.uniforms.back().fill = Fill::texture_size;
                bound.uniforms.back().index = sized[name];
            } else {
                bound.uniforms.push_back(uniform(name, field, meanings));
            }
        }
    }
    pass.bindings = std::max(pass.bindings, reflection.bindings);
    pass.workgroup = reflection.workgroup;
}

void Binder::bind(EffectPass& pass, const Reflection::Resource& resource, const Meanings& meanings) {
    if (resource.kind == Kind::sampler) {
        pass.samplers.push_back({resource.binding, meanings.sampling});
    } else if (resource.kind == Kind::buffer) {
        pass.buffers.push_back(
            {resource.binding, index_of(effect_.storages, {resource.name, resource.fixed_bytes, resource.stride})});
    } else if (resource.kind == Kind::storage_image) {
        pass.images.push_back({resource.binding, index_of(effect_.targets, {resource.name, resource.format, true})});
        choose_shown();
    } else {
        const auto known = meanings.textures.find(resource.name);
        Texture texture = known != meanings.textures.end() ? known->second
                                                           : Texture{.source = Texture::Source::input,
                                                                     .input = image_input(resource.name),
                                                                     .sampling = meanings.sampling};
        texture.binding = resource.binding;
        texture.shape = resource.shape;
        texture.combined = resource.kind == Kind::combined_texture;
        pass.textures.push_back(texture);
    }
}

Uniform Binder::uniform(const std::string& name, const Reflection::Field& field, const Meanings& meanings) {
    Uniform uniform = field.layout;
    const auto filled = meanings.fills.find(name);
    const bool fills = filled != meanings.fills.end() && uniform.rows >= filled->second.least_rows &&
                       uniform.columns == 1 && uniform.count == 1;
    if (fills) {
        uniform.fill = filled->second.fill;
        uniform.index = filled->second.index;
    }
    if (!fills || filled->second.settable) {
        const auto hint = meanings.hints.find(field.path);
        const std::uint32_t index =
            input(describe(name, uniform, hint == meanings.hints.end() ? Meanings::Hint() : hint->second));
        (fills ? uniform.unless_set.emplace() : uniform.index) = index;
    }
    return uniform;
}

void Binder::choose_shown() {
    if (!effect_.compute) {
        return;
    }
    const auto rank = [](const Target& target) {
        using enum gpu::Format;
        return std::ranges::contains(picture_names, target.name)                           ? 0
               : std::ranges::contains(std::array{rgba16f, rgba32f, rgba8}, target.format) ? 1
                                                                                           : 2;
    };
    effect_.shown = std::ranges::min_element(effect_.targets, {}, rank) - effect_.targets.begin();
}

} // namespace ghost::shader

#include "nodes/shaders/compiled.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

namespace ghost::nodes {
namespace {

using shader::Fill;
using shader::Input;

graph::DeclaredPin pin_of(const Input& input) {
    using enum graph::Type;
    constexpr std::array types{number, integer, boolean, trigger, choice, vec2, vec3, vec4, color, matrix, image};
    graph::DeclaredPin pin{.name = input.name,
                           .type = types.at(static_cast<std::size_t>(input.kind)),
                           .value = input.value,
                           .note = input.label,
                           .choices = input.choices,
                           .low = input.low,
                           .high = input.high,
                           .single = input.count == 1};
    if (pin.type == choice) {
        const auto& numbers = input.choice_values;
        pin.value = {static_cast<double>(std::ranges::find(numbers, input.value[0]) - numbers.begin())};
        if (!std::ranges::equal(numbers, std::views::iota(0, static_cast<int>(numbers.size())))) {
            pin.text = fmt::to_string(fmt::join(numbers, " "));
            pin.note += fmt::format("{}By number: {}", pin.note.empty() ? "" : ". ", fmt::join(numbers, ", "));
        }
    } else if (pin.type != matrix && !input.values.empty()) {
        std::ranges::copy(input.values | std::views::take(width(pin.type)), pin.value.begin());
    }
    return pin;
}

/// Tells the linker which `layout` and `width` of audio.texture to put in when a sound is wired to an image.
void ask_for_layouts(const shader::Effect& effect, std::vector<graph::DeclaredPin>& pins) {
    using enum shader::Texture::Source;
    constexpr std::array layouts{spectrum, waveform, audio_rows};
    for (const shader::EffectPass& pass : effect.passes) {
        for (const shader::Texture& texture : pass.textures) {
            if (const auto* layout = std::ranges::find(layouts, texture.unwired); layout != layouts.end()) {
                pins.at(texture.input).value = {0, static_cast<double>(layout - layouts.begin()),
                                                static_cast<double>(texture.index)};
            }
        }
    }
}

} // namespace

std::vector<std::string> other_sources(const std::filesystem::path& file, const shader::Effect& effect) {
    std::vector<std::string> files = effect.sources;
    std::erase(files, file.native());
    return files;
}

Compiled::Compiled(const std::filesystem::path& file, shader::Effect made)
    : effect(std::make_shared<const shader::Effect>(std::move(made))), has_state(effect->has_state()) {
    for (const shader::EffectPass& pass : effect->passes) {
        for (const shader::Uniform& uniform :
             pass.blocks | std::views::transform(&shader::UniformBlock::uniforms) | std::views::join) {
            fills |= 1U << static_cast<unsigned>(uniform.fill);
            time_input = uniform.fill == Fill::time && !time_input ? uniform.unless_set : time_input;
            beat_input = uniform.fill == Fill::beat && !beat_input ? uniform.unless_set : beat_input;
        }
        for (const shader::Texture& texture : pass.textures) {
            using enum shader::Texture::Source;
            reads_keys |= texture.source == keyboard || texture.unwired == keyboard;
        }
    }
    constexpr std::array moving{Fill::time, Fill::time_delta,  Fill::frame,        Fill::frame_rate, Fill::beat,
                                Fill::date, Fill::date_from_0, Fill::mouse_pixels, Fill::mouse_unit};
    graph::Declaration declaration{.inputs = {std::from_range, effect->inputs | std::views::transform(pin_of)},
                                   .timed = has_state || reads_keys ||
                                            std::ranges::any_of(moving, [this](Fill fill) { return reads(fill); }),
                                   .needs = other_sources(file, *effect)};
    ask_for_layouts(*effect, declaration.inputs);
    declaration.needs.append_range(effect->pictures);
    pins = graph::seal(file, std::move(declaration));
}

bool Compiled::can_continue(const Compiled& other) const {
    const auto has_target = [&](const shader::Target& target) {
        return !target.persistent || std::ranges::any_of(other.effect->targets, [&](const shader::Target& old) {
            return old.persistent &&
                   std::tie(old.name, old.format, old.cube) == std::tie(target.name, target.format, target.cube);
        });
    };
    const auto has_storage = [&](const shader::Storage& storage) {
        return std::ranges::any_of(other.effect->storages, [&](const shader::Storage& old) {
            return std::tie(old.name, old.fixed_bytes, old.stride) ==
                   std::tie(storage.name, storage.fixed_bytes, storage.stride);
        });
    };
    return pins->file == other.pins->file && std::ranges::all_of(effect->targets, has_target) &&
           std::ranges::all_of(effect->storages, has_storage);
}

} // namespace ghost::nodes

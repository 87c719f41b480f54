#include "shader/glsl/assembly.hpp"

#include "shader/glsl/names.hpp"
#include "shader/glsl/notes.hpp"
#include "shader/glsl/outline.hpp"
#include "shader/glsl/repairs.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::shader::glsl {
namespace {

void restore_names(Module& module) {
    Reflection& reflection = module.reflection;
    for (Reflection::Block& block : reflection.blocks) {
        for (Reflection::Field& field : block.fields) {
            field.path = without_prefixes(field.path);
        }
    }
    for (Reflection::Resource& resource : reflection.resources) {
        resource.name = without_prefixes(resource.name);
    }
    for (const auto& [name, location] : std::exchange(reflection.outputs, {})) {
        reflection.outputs[without_prefixes(name)] = location;
    }
    for (const auto& [path, numbers] : reflection.constants) {
        if (path.starts_with(prefix::initial)) {
            module.hints[without_prefixes(path)].value = numbers;
        }
    }
}

} // namespace

Declared Module::find(std::string_view name) const {
    const auto found = std::ranges::find(declared, name, &Declared::name);
    return found == declared.end() ? Declared() : *found;
}

Declared Module::declared_at(std::uint32_t binding) const {
    return find(std::ranges::find(reflection.resources, binding, &Reflection::Resource::binding)->name);
}

Module Assembly::compile(Unit unit, const Host& host, std::uint32_t first_binding) const {
    for (const Token& token : unit.tokens) {
        if (token.kind > Token::Kind::symbol || token.text.starts_with('#')) {
            sources.refuse(token.place, fmt::format("unexpected '{}'", token.text));
        }
    }
    Rewritten rewritten = rewrite(std::move(unit.tokens), host);
    Module module{host.stage, compile_with_repairs(std::move(rewritten.tokens), host.stage, unit.extensions, sources)};
    try {
        module.reflection = reflect(module.words, first_binding, file().name);
    } catch (const Error& error) {
        throw Error(without_prefixes(error.what()));
    }
    restore_names(module);
    for (const Declared& declared : rewritten.declared) {
        const wgsl::PinNote note = wgsl::pin_note(commented(declared));
        Meanings::Hint& hint = module.hints[declared.name];
        hint = {hint.value.empty() ? note.numbers : hint.value, note.range,
                declared.boolean && note.kind != Input::Kind::trigger ? Input::Kind::boolean : note.kind};
    }
    module.declared = std::move(rewritten.declared);
    return module;
}

void Assembly::bind(EffectPass& pass, const Module& module, Meanings meanings) {
    (module.stage == Stage::vertex     ? pass.vertex
     : module.stage == Stage::fragment ? pass.fragment
                                       : pass.compute) = module.words;
    meanings.hints = module.hints;
    meanings.fills["ghost_size"] = {Fill::resolution};
    const std::size_t first = pass.textures.size();
    binder.bind(pass, module.reflection, meanings);
    for (Texture& texture : std::span(pass.textures).subspan(first)) {
        const Sampling noted = wgsl::sampling_note(commented(module.declared_at(texture.binding)));
        if (noted.filter != Sampling().filter || noted.wrap != Sampling().wrap) {
            texture.sampling = noted;
        }
    }
}

void Assembly::add_pass(EffectPass pass, const Module& module, const Meanings& meanings) {
    bind(pass, module, meanings);
    effect.passes.push_back(std::move(pass));
}

bool defines(Run tokens, std::string_view function) {
    return std::ranges::any_of(outline(tokens), [&](const Item& item) {
        return item.kind == Item::Kind::function && item.declarators[0].name[0] == function;
    });
}

} // namespace ghost::shader::glsl

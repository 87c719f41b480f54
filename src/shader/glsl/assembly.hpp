#pragma once

#include "shader/binder.hpp"
#include "shader/glsl/preprocessor.hpp"
#include "shader/glsl/rewriter.hpp"

namespace ghost::shader::glsl {

/// One stage, compiled. Its reflection has the user's own names.
struct Module {
    /// Empty if there is none.
    Declared find(std::string_view name) const;
    /// Of one of the reflection's resources.
    Declared declared_at(std::uint32_t binding) const;

    Stage stage = Stage::fragment;
    Spirv words;
    Reflection reflection;
    std::map<std::string, Meanings::Hint> hints;
    std::vector<Declared> declared;
};

/// An effect as a dialect puts it together.
struct Assembly {
    Assembly(const File& file, Files& others) : files(others) { sources.add(file); }

    const File& file() const { return sources[1]; }

    /// Throws Error. A fragment stage's bindings follow those of its vertex stage, from `first_binding`.
    Module compile(Unit unit, const Host& host, std::uint32_t first_binding = 0) const;

    /// Makes the module one of the pass's stages.
    void bind(EffectPass& pass, const Module& module, Meanings meanings);

    /// Adds a pass that has only this stage.
    void add_pass(EffectPass pass, const Module& module, const Meanings& meanings);

    Files& files;
    Sources sources;
    Effect effect;
    Binder binder{effect};
};

/// Whether the tokens define a function of that name.
bool defines(Run tokens, std::string_view function);

} // namespace ghost::shader::glsl

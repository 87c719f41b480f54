#pragma once

#include "shader/glsl/token.hpp"

#include <unordered_map>

namespace ghost::shader::glsl {

class Macros {
public:
    explicit Macros(const Sources& sources) : sources_(sources) {}

    /// `line` is what follows #define, starting with the name. A second definition replaces the first.
    void define(Run line);
    void undefine(const std::string& name) { macros_.erase(name); }
    bool defined(const std::string& name) const { return macros_.contains(name); }

    /// Appends `text` with its macros replaced. What comes from a macro's body takes the place of the call.
    void expand(Tokens text, Tokens& out, std::size_t depth = 0);

private:
    struct Macro {
        std::optional<std::vector<std::string>> parameters;
        Tokens body;
        bool active = false;
    };
    class Input;

    std::vector<Tokens> arguments(Input& input, const Token& name, const Macro& macro);
    Tokens substitute(const Token& name, const Macro& macro, const std::vector<Tokens>& given, std::size_t depth);
    void spend(std::size_t tokens, Place place);

    const Sources& sources_;
    std::unordered_map<std::string, Macro> macros_;
    std::size_t spent_ = 0;
};

} // namespace ghost::shader::glsl

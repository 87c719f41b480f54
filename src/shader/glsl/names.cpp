#include "shader/glsl/names.hpp"

#include "shader/glsl/outline.hpp"

#include <unordered_set>

namespace ghost::shader::glsl {
namespace {

using Names = std::unordered_set<std::string>;

/// Words that GLSL 4.60 only reserves.
bool is_reserved(std::string_view word) {
    return among(word, "common partition active asm class union enum typedef template this packed resource goto inline "
                       "noinline public static extern external interface long short half fixed unsigned superp input "
                       "output hvec2 hvec3 hvec4 fvec2 fvec3 fvec4 filter sizeof cast namespace using VULKAN") ||
           word.starts_with("GL_");
}

/// Words that some version lacks, and that still have a use if the shader does not take them for its own.
bool may_be_keyword(std::string_view word) {
    for (const std::string_view start : {"sampler", "isampler", "usampler", "texture", "itexture", "utexture", "image",
                                         "iimage", "uimage", "subpass", "uvec", "dvec", "dmat", "gl_"}) {
        if (word.starts_with(start)) {
            return true;
        }
    }
    return among(word, "uint double atomic_uint switch case default layout") ||
           (word.starts_with("mat") && word.contains('x'));
}

bool is_in_layout(Run tokens, std::size_t index) {
    while (at(tokens, index - 1) == "," && at(tokens, index - 2).kind != Token::Kind::symbol) {
        index -= at(tokens, index - 3) == "=" ? 4 : 2;
    }
    return at(tokens, index - 1) == "(" && at(tokens, index - 2) == "layout";
}

/// Whether the name at `index` follows a type.
bool is_declared(Run tokens, std::size_t index) {
    const Token& before = at(tokens, index - 1);
    return before.is_name() && !is_qualifier(before.text) && !among(before.text, "return else do case");
}

struct Survey {
    explicit Survey(Run tokens) {
        for (std::size_t index = 0; index < tokens.size(); ++index) {
            const std::string& name = tokens[index].text;
            if (!tokens[index].is_name()) {
                continue;
            }
            if (at(tokens, index - 1) == "struct") {
                structs.insert(name);
            }
            if (at(tokens, index + 1) == "(" && at(tokens, index - 1) != "." && !is_declared(tokens, index)) {
                called.insert(name);
            }
            if (may_be_keyword(name) && (is_declared(tokens, index) ||
                                         (at(tokens, index - 1) == "," && among(at(tokens, index + 1).text, "= ;")))) {
                taken.insert(name);
            }
        }
        std::erase_if(called, [&](const std::string& name) {
            return structs.contains(name) || is_basic_type(name) || (may_be_keyword(name) && !taken.contains(name)) ||
                   among(name, "if else for while do return case");
        });
    }

    Names structs;
    Names called; ///< Built-in functions, and the host's.
    Names taken;  ///< Those that `may_be_keyword`, and are declared.
};

void drop_precisions(Tokens& tokens) {
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        if (tokens[index] == "precision" && at(tokens, index + 1).is_name() && at(tokens, index + 3) == ";") {
            for (Token& token : std::span(tokens).subspan(index, 4)) {
                token.text.clear();
            }
        } else if (among(tokens[index].text, "lowp mediump highp") && at(tokens, index + 1).is_name()) {
            tokens[index].text.clear();
        }
    }
    std::erase_if(tokens, [](const Token& token) { return token.text.empty(); });
}

} // namespace

std::string without_prefixes(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        const std::string_view start = text.substr(0, prefix::variable.size());
        if (start == prefix::variable || start == prefix::function || start == prefix::uniform ||
            start == prefix::initial) {
            text.remove_prefix(start.size());
        } else {
            plain += text[0];
            text.remove_prefix(1);
        }
    }
    return plain;
}

std::string modern_name(std::string_view name) {
    for (const std::string_view old : {"texture1D", "texture2DRect", "texture2D", "texture3D", "textureCube"}) {
        std::string_view rest = name.substr(std::min(old.size(), name.size()));
        rest.remove_suffix(rest.ends_with("EXT") || rest.ends_with("ARB") ? 3 : 0);
        if (name.starts_with(old) && (rest.empty() || among(rest, "Proj Lod ProjLod Grad ProjGrad"))) {
            return "texture" + std::string(rest);
        }
    }
    return std::string(name);
}

void rename_functions(Tokens& tokens) {
    Names defined;
    for (const Item& item : outline(tokens)) {
        if (item.kind == Item::Kind::function) {
            defined.insert(item.declarators[0].name[0].text);
        }
    }
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        Token& token = tokens[index];
        if (token.is_name() && at(tokens, index + 1) == "(" && at(tokens, index - 1) != ".") {
            token.text =
                defined.contains(token.text) ? std::string(prefix::function) + token.text : modern_name(token.text);
        }
    }
}

void rename_variables(Tokens& tokens) {
    drop_precisions(tokens);
    Survey survey(tokens);
    // A call of the shader's own function may yet go back to the built-in one.
    for (const std::string& name : Names(survey.called)) {
        survey.called.insert(modern_name(without_prefixes(name)));
    }
    bool in_struct = false;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        Token& token = tokens[index];
        const Token& next = at(tokens, index + 1);
        in_struct = token == "struct" || (in_struct && token != "}");
        if (!token.is_name()) {
            continue;
        }
        const bool used_as_type = next == "(" || next.is_name();
        const bool is_own = survey.structs.contains(token.text) || !used_as_type;
        // glslang takes any `.length` for the method.
        const bool is_keyword = is_reserved(token.text) || token == "length" || survey.taken.contains(token.text) ||
                                (is_qualifier(token.text) && !among(token.text, "const uniform in out inout") &&
                                 !is_in_layout(tokens, index));
        const bool hides_function = !in_struct && at(tokens, index - 1) != "." && survey.called.contains(token.text);
        if ((is_keyword && is_own) || (hides_function && !used_as_type)) {
            token.text.insert(0, prefix::variable);
        }
    }
}

} // namespace ghost::shader::glsl

#include "shader/glsl/notes.hpp"

#include "shader/glsl/lexer.hpp"

#include <algorithm>

namespace ghost::shader::glsl {

Tokens default_in(std::string_view note, Place place) {
    Tokens tokens;
    append(tokens, note, place);
    if (at(tokens, 0) != "=") {
        return {};
    }
    // Operands and operators take turns. An operand is a number, a name, a call or a bracket, perhaps with a sign.
    std::size_t end = 1;
    for (std::size_t next = 1; next < tokens.size(); ++next) {
        next += static_cast<std::size_t>(among(tokens[next].text, "+ -"));
        next += static_cast<std::size_t>(at(tokens, next).is_name() && at(tokens, next + 1) == "(");
        if (at(tokens, next) == "(") {
            next = partner(tokens, next);
        } else if (!at(tokens, next).is_name() && at(tokens, next).kind != Token::Kind::number) {
            break;
        }
        // After a number, "- the speed" is prose.
        if (next >= tokens.size() || (end > 1 && tokens[next].is_name())) {
            break;
        }
        end = ++next;
        if (!among(at(tokens, next).text, "+ - * /")) {
            break;
        }
    }
    tokens.resize(end);
    tokens.erase(tokens.begin());
    const auto is_prose = [](const Token& token) {
        return token.kind > Token::Kind::symbol || among(token.text, "; { } # ##");
    };
    return std::ranges::any_of(tokens, is_prose) ? Tokens() : tokens;
}

} // namespace ghost::shader::glsl

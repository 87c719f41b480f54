#include "shader/glsl/condition.hpp"

#include "shader/glsl/limits.hpp"

#include <array>
#include <cstdlib>

namespace ghost::shader::glsl {
namespace {

using Number = std::int64_t;

/// Loosest first.
constexpr std::array operators{"||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};

/// Wraps at 32 bits as GLSL's integers do, so nothing overflows. Division by zero gives zero.
Number apply(std::string_view sign, Number a, Number b) {
    const std::array<std::pair<std::string_view, Number>, 18> results{{
        {"||", a != 0 || b != 0},
        {"&&", a != 0 && b != 0},
        {"|", a | b},
        {"^", a ^ b},
        {"&", a & b},
        {"==", a == b},
        {"!=", a != b},
        {"<", a < b},
        {">", a > b},
        {"<=", a <= b},
        {">=", a >= b},
        {"<<", a << (b & 31)},
        {">>", a >> (b & 31)},
        {"+", a + b},
        {"-", a - b},
        {"*", a * b},
        {"/", b == 0 ? 0 : a / b},
        {"%", b == 0 ? 0 : a % b},
    }};
    for (const auto& [name, result] : results) {
        if (name == sign) {
            return static_cast<std::int32_t>(result);
        }
    }
    return 0;
}

struct Parser {
    Number binary(std::size_t level, std::size_t depth) {
        if (level == operators.size()) {
            return unary(depth);
        }
        Number value = binary(level + 1, depth);
        while (among(at(tokens, next).text, operators[level])) {
            const Token& sign = tokens[next++];
            value = apply(sign.text, value, binary(level + 1, depth));
        }
        return value;
    }

    Number unary(std::size_t depth) {
        const Token& token = at(tokens, next++);
        if (token.is_name()) {
            return token == "true";
        }
        if (token.kind == Token::Kind::number) {
            return static_cast<std::int32_t>(std::strtoll(token.text.c_str(), nullptr, 0));
        }
        if (depth < limits::nesting && among(token.text, "+ - ! ~")) {
            const Number value = unary(depth + 1);
            return token == "+" ? value : token == "-" ? -value : token == "!" ? Number{value == 0} : ~value;
        }
        if (depth < limits::nesting && token == "(") {
            const Number value = binary(0, depth + 1);
            if (at(tokens, next++) == ")") {
                return value;
            }
        }
        sources.refuse(place, "the condition is not an expression of whole numbers");
    }

    Run tokens;
    const Sources& sources;
    Place place;
    std::size_t next = 0;
};

} // namespace

bool holds(Run expression, const Sources& sources, Place place) {
    return Parser{expression, sources, place}.binary(0, 0) != 0;
}

} // namespace ghost::shader::glsl

#pragma once

#include "shader/glsl/token.hpp"

namespace ghost::shader::glsl {

struct Declarator {
    Run name;  ///< One token.
    Run sizes; ///< Its brackets.
    Run value; ///< After the `=`.
    std::string_view note;
};

/// A declaration or a function, outside any other.
struct Item {
    enum class Kind : std::uint8_t {
        other, ///< Or not understood, which the compiler will explain.
        variables,
        function, ///< Or only its prototype.
        block,
    };

    Kind kind = Kind::other;
    Run all;
    Run qualifiers;
    Run type;                            ///< With its members, if it defines a struct or is a block.
    std::vector<Declarator> declarators; ///< A function's name is one.
    Run body;                            ///< Of a function, with its braces.

    bool has(std::string_view qualifier) const;
};

/// Every token is in exactly one item.
std::vector<Item> outline(Run tokens);

/// Whether the word can be a qualifier. It is one only before a name, since old GLSL lacks many of them.
bool is_qualifier(std::string_view word);

/// A scalar, vector or matrix of 32-bit numbers or booleans.
bool is_basic_type(std::string_view word);

} // namespace ghost::shader::glsl

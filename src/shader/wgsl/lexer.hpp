#pragma once

#include "shader/wgsl/outline.hpp"

namespace ghost::shader::wgsl {

/// A name, a number, or one character of anything else.
struct Token {
    std::string text;
    Place place;
};

struct Lexed {
    std::vector<Token> tokens;
    std::map<std::uint32_t, std::string> comments; ///< By line: the last that starts there, without its marks.
    std::string text;                              ///< As Outline::text.
};

Lexed lex(std::string_view source);

} // namespace ghost::shader::wgsl

#pragma once

#include "shader/glsl/token.hpp"

namespace ghost::shader::glsl {

/// Splits any bytes at all into tokens, whose notes point into `text`. A backslash joins lines, but continues a `//`
/// comment only with `long_comments`, as old GLSL does not. Stops one token past limits::tokens.
Tokens lex(std::string_view text, std::uint32_t file = 0, bool long_comments = false);

/// Appends the tokens of `text`, all at one place.
void append(Tokens& tokens, std::string_view text, Place place = {});

} // namespace ghost::shader::glsl

#pragma once

#include "shader/glsl/token.hpp"

/// What the comment after a uniform says of it.
namespace ghost::shader::glsl {

/// The expression of `= expression`, without any words that follow it. Empty if the note does not start so.
Tokens default_in(std::string_view note, Place place);

/// The numbers of `[low, high]`, anywhere in the note.
std::optional<std::pair<double, double>> range_in(std::string_view note);

} // namespace ghost::shader::glsl

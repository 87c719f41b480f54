#pragma once

#include "shader/glsl/token.hpp"

/// Moves a shader's own names out of the way of GLSL 4.60's, by giving them prefixes.
namespace ghost::shader::glsl {

namespace prefix {
constexpr std::string_view variable = "ghost1_";
constexpr std::string_view function = "ghost2_";
constexpr std::string_view uniform = "ghost3_"; ///< Of the real one. A copy has its name, and can be written.
constexpr std::string_view initial = "ghost4_"; ///< Of a variable that holds a uniform's default.
} // namespace prefix

/// The text with every prefix taken out, as the user wrote its names.
std::string without_prefixes(std::string_view text);

/// What GLSL 4.60 calls a built-in function of any version.
std::string modern_name(std::string_view name);

/// Renames the functions that the shader defines, wherever they are called, and gives other calls their modern names.
/// A call that turns out to mean a built-in function of the same name is put back when the compiler says so.
void rename_functions(Tokens& tokens);

/// Renames variables, members and structs that are named like later keywords, or like a function that is called.
/// Drops precisions.
void rename_variables(Tokens& tokens);

} // namespace ghost::shader::glsl

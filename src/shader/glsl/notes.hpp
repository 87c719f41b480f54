#pragma once

#include "shader/glsl/rewriter.hpp"
#include "shader/wgsl/notes.hpp"

/// What the comment after a uniform says of it.
namespace ghost::shader::glsl {

/// The expression of `= expression`, without any words that follow it. Empty if the note does not start so.
Tokens default_in(std::string_view note, Place place);

/// For the readers of WGSL's comments, whose forms GLSL shares.
inline wgsl::Declaration commented(const Declared& declared) { return {.comments = {std::string(declared.note)}}; }

} // namespace ghost::shader::glsl

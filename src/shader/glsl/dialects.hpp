#pragma once

#include "shader/glsl/assembly.hpp"
#include "shader/glsl/loose_json.hpp"

/// Each `assemble` fills in the effect from the assembly's file, and throws Error.
namespace ghost::shader::glsl {

/// The JSON in the comment that makes the file ISF. Null if there is none.
Loose isf_header(const Sources& sources);
void assemble_isf(Assembly& assembly, const Loose& header);

/// A Shadertoy export or API reply.
void assemble_export(Assembly& assembly);

/// GLSL alone: with `main`, `mainImage` or `transition`, or a compute shader.
void assemble_plain(Assembly& assembly);

/// What that calls for a file with `surface` and no `main`, which `preprocessor` has read.
void assemble_surface(Assembly& assembly, Preprocessor& preprocessor, const Meanings& meanings);

} // namespace ghost::shader::glsl

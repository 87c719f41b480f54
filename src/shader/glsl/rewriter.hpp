#pragma once

#include "shader/glsl/host.hpp"

namespace ghost::shader::glsl {

/// A uniform, a varying or a block, as the shader declares it. The size of a workgroup goes by the name `in`.
struct Declared {
    std::string name;
    bool boolean = false;
    std::string_view note;
    Place place;
};

struct Rewritten {
    Tokens tokens;
    std::vector<Declared> declared; ///< With those of the host.
};

/// Turns a stage in any version of GLSL, after the preprocessor, into GLSL 4.60 for Vulkan. Every token that is made
/// has the place of what it came from, and what is not understood is left for the compiler to explain.
Rewritten rewrite(Tokens tokens, const Host& host);

} // namespace ghost::shader::glsl

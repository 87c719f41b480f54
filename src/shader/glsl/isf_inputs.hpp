#pragma once

#include "shader/glsl/assembly.hpp"
#include "shader/glsl/loose_json.hpp"

namespace ghost::shader::glsl {

/// What an ISF header declares for both stages.
struct IsfDeclarations {
    /// Declares a texture, with the helpers that hosts add for it.
    void add_texture(const Loose& name, const Texture& texture);

    std::vector<Supply> supplies;
    Meanings meanings;
};

/// Reads INPUTS and IMPORTED. Throws Error.
void declare_inputs(Assembly& assembly, const Loose& header, IsfDeclarations& declarations);

} // namespace ghost::shader::glsl

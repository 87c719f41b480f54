#pragma once

#include "gpu/label.hpp"
#include "gpu/shader.hpp"
#include "image/signature.hpp"

#include <string>

namespace ghost::image {

struct Operator : Signature {
    const gpu::Shader* shader; ///< Its own kernel, compiled at build time.
    gpu::Label label;
};

/// `glsl` with the text of each file of the program that it includes in place of the #include.
std::string with_includes(std::string_view glsl);

} // namespace ghost::image

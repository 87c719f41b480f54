#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace ghost::gpu {

/// SPIR-V that is part of the program. `ghostlight_shader` in CMake makes these.
struct Shader {
    Shader(std::string_view shader_name, std::span<const std::uint32_t> spirv) noexcept;

    std::string_view name;
    std::span<const std::uint32_t> words;
    std::uint32_t index; ///< Small and dense, from 0.
};

/// A GLSL file that is part of the program. `ghostlight_shader_texts` in CMake makes these.
struct ShaderText {
    std::string_view path; ///< As an #include names it.
    std::string_view text;
};

} // namespace ghost::gpu

#include "gpu/shader.hpp"

#include <atomic>

namespace ghost::gpu {
namespace {
constinit std::atomic<std::uint32_t> shader_count = 0;
} // namespace

Shader::Shader(std::string_view shader_name, std::span<const std::uint32_t> spirv) noexcept
    : name(shader_name), words(spirv), index(shader_count++) {}

} // namespace ghost::gpu

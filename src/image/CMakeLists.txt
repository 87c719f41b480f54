ghostlight_library(image PUBLIC ghost_gpu PRIVATE ghost_shader)

target_link_libraries(ghost_image PRIVATE ${CMAKE_DL_LIBS})
add_subdirectory(text/program)

add_executable(write_kernel write_kernel_main.cpp recipe.cpp signature.cpp)
target_link_libraries(write_kernel PRIVATE ghost_base)
set_target_properties(write_kernel PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Each operator gets a kernel of its own, and an entry in shaders::image_operators.
file(GLOB operators CONFIGURE_DEPENDS operators/*.glsl)
set(includes "")
set(entries "")
foreach(source IN LISTS operators)
  cmake_path(GET source STEM name)
  set(kernel ${CMAKE_CURRENT_BINARY_DIR}/generated/${name}.comp)
  add_custom_command(OUTPUT ${kernel} COMMAND write_kernel ${source} ${kernel} DEPENDS write_kernel ${source} VERBATIM)
  ghostlight_shader(ghost_image operator_${name} ${kernel})
  string(APPEND includes "#include \"shaders/operator_${name}.hpp\"\n")
  string(APPEND entries "{\"${name}\", &operator_${name}},\n")
endforeach()
file(CONFIGURE OUTPUT generated/shaders/image_operators.hpp CONTENT [[
#pragma once
${includes}
#include <array>
#include <utility>
namespace ghost::shaders {
constexpr auto image_operators = std::to_array<std::pair<std::string_view, const gpu::Shader*>>({
${entries}});
}
]])

# What fused kernels are put together from.
ghostlight_shader_texts(ghost_image image_texts ../gpu/shared.h ../gpu/bindless.glsl ../gpu/color.glsl kernel.h
                        color.glsl pixel.glsl kernel.glsl ${operators})

file(GLOB painters CONFIGURE_DEPENDS */shaders.cmake)
foreach(painter IN LISTS painters)
  include(${painter})
endforeach()

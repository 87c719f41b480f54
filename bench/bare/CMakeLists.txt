find_package(Vulkan REQUIRED)
add_custom_command(
  OUTPUT fill.inc
  COMMAND ${GLSLANG} --quiet --target-env vulkan1.3 -x -o fill.inc ${CMAKE_CURRENT_SOURCE_DIR}/fill.comp
  DEPENDS fill.comp
  VERBATIM)
add_custom_target(bare_shader DEPENDS fill.inc)
add_executable(ghostlight-bare-vulkan bare_vulkan.cpp)
add_dependencies(ghostlight-bare-vulkan bare_shader)
target_include_directories(ghostlight-bare-vulkan PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(ghostlight-bare-vulkan PRIVATE Vulkan::Vulkan)
add_dependencies(ghostlight ghostlight-bare-vulkan)

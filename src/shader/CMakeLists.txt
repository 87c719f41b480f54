find_package(SPIRV-Tools REQUIRED)
find_package(glslang REQUIRED)
# Only the sandbox calls into the compilers, so no other program loads them.
ghostlight_library(shader PUBLIC ghost_base ghost_gpu PRIVATE glslang::glslang glslang::glslang-default-resource-limits
                   SPIRV-Tools)
include(run/shaders.cmake)

add_executable(ghostlight-sandbox sandbox_main.cpp)
target_link_libraries(ghostlight-sandbox PRIVATE ghost_shader)

# The WGSL compiler, which the sandbox loads when it first needs it.
find_library(WGPU wgpu_native REQUIRED)
file(CREATE_LINK ${WGPU} ${PROJECT_BINARY_DIR}/lib/ghostlight/libwgpu_native.so SYMBOLIC)
target_link_libraries(ghost_shader PRIVATE ghost_show)
add_dependencies(ghostlight-sandbox vulkan-stand-in)

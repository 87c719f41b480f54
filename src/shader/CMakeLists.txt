find_package(SPIRV-Tools REQUIRED)
find_package(glslang REQUIRED)
# Only the sandbox calls into the compilers, so no other program loads them.
ghostlight_library(shader PUBLIC ghost_base ghost_gpu PRIVATE glslang::glslang glslang::glslang-default-resource-limits
                   SPIRV-Tools)
include(run/shaders.cmake)

add_executable(ghostlight-sandbox sandbox_main.cpp)
target_link_libraries(ghostlight-sandbox PRIVATE ghost_shader)

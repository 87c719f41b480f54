ghostlight_library(shader PUBLIC ghost_base)

find_package(SPIRV-Tools REQUIRED)
find_package(glslang REQUIRED)
add_executable(ghostlight-sandbox sandbox_main.cpp)
target_link_libraries(ghostlight-sandbox PRIVATE ghost_base glslang::glslang glslang::glslang-default-resource-limits
                                                 SPIRV-Tools)
# Whatever links the client gets the program built too.
add_dependencies(ghost_shader ghostlight-sandbox)

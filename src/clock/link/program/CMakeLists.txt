# Link is under the GPL, so it is a module of its own, which only a show that asks for it loads.
add_library(ghostlight-link MODULE link_module.cpp)
target_include_directories(ghostlight-link PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(ghostlight-link PRIVATE "SHELL:-idirafter /usr/include" -O1 -g0)
target_compile_definitions(ghostlight-link PRIVATE LINK_PLATFORM_LINUX=1 LINK_PLATFORM_UNIX=1)
set_target_properties(ghostlight-link PROPERTIES CXX_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ghostlight)

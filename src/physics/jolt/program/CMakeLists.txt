# Jolt is a module of its own: it needs AVX2, and only a show that uses it should pay for loading it.
find_library(JOLT Jolt REQUIRED)
add_library(ghostlight-jolt MODULE joints.cpp movers.cpp shapes.cpp system.cpp)
target_include_directories(ghostlight-jolt PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(ghostlight-jolt PRIVATE ${JOLT})
# These are the options that the library was built with. Its own CMake target adds others, with which it does not link.
target_compile_definitions(ghostlight-jolt PRIVATE JPH_SHARED_LIBRARY JPH_CROSS_PLATFORM_DETERMINISTIC JPH_OBJECT_STREAM
                           JPH_USE_AVX2 JPH_USE_LZCNT JPH_USE_TZCNT JPH_USE_F16C JPH_NO_DEBUG)
target_compile_options(ghostlight-jolt PRIVATE -mavx2 -mbmi -mlzcnt -mf16c -fno-rtti)
target_link_options(ghostlight-jolt PRIVATE LINKER:--no-undefined)
set_target_properties(ghostlight-jolt PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ghostlight)

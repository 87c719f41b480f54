include(${PROJECT_SOURCE_DIR}/cmake/shaders.cmake)
find_package(Vulkan REQUIRED)
find_library(XCB xcb REQUIRED)
ghostlight_library(gpu PUBLIC ghost_base PRIVATE Vulkan::Vulkan ${XCB})

ghostlight_shader(ghost_gpu copy_buffer copy.comp)
ghostlight_shader(ghost_gpu cover_image vulkan/cover.vert)
foreach(binding RANGE 9)
  ghostlight_shader(ghost_gpu witness_${binding} vulkan/witness.comp BINDING=${binding})
endforeach()

# The bundled CPU driver, where a program in bin/ or tests/ looks for it.
find_library(LAVAPIPE vulkan_lvp REQUIRED)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ghostlight)
file(CREATE_LINK ${LAVAPIPE} ${PROJECT_BINARY_DIR}/lib/ghostlight/libvulkan_lvp.so SYMBOLIC)

# See stand_in/stand_in.hpp.
add_library(vulkan-stand-in MODULE stand_in/program/driver.cpp)
target_include_directories(vulkan-stand-in PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(vulkan-stand-in PRIVATE Vulkan::Headers)
target_compile_options(vulkan-stand-in PRIVATE -fno-exceptions) # So that it needs only the C library.
target_link_options(vulkan-stand-in PRIVATE LINKER:-soname,libvulkan.so.1)
set_target_properties(vulkan-stand-in PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ghostlight)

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

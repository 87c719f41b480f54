find_package(meshoptimizer REQUIRED)
ghostlight_library(scene PUBLIC ghost_image ghost_io PRIVATE meshoptimizer::meshoptimizer)

foreach(name IN ITEMS scatter place texture)
  ghostlight_shader(ghost_scene scene_${name} ${name}.comp)
endforeach()

file(GLOB parts CONFIGURE_DEPENDS */shaders.cmake)
foreach(part IN LISTS parts)
  include(${part})
endforeach()

find_package(meshoptimizer REQUIRED)
ghostlight_library(scene PUBLIC ghost_image ghost_io PRIVATE ghost_shader meshoptimizer::meshoptimizer)

foreach(name IN ITEMS scatter place texture deform)
  ghostlight_shader(ghost_scene scene_${name} ${name}.comp)
endforeach()
ghostlight_shader(ghost_scene scene_particles particles/particles.comp)

file(GLOB parts CONFIGURE_DEPENDS */shaders.cmake)
foreach(part IN LISTS parts)
  include(${part})
endforeach()
add_subdirectory(models/program)

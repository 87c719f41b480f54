ghostlight_library(physics PUBLIC ghost_scene ghost_graph PRIVATE ${CMAKE_DL_LIBS})

file(GLOB parts CONFIGURE_DEPENDS */shaders.cmake)
foreach(part IN LISTS parts)
  include(${part})
endforeach()
add_subdirectory(jolt/program)

ghostlight_library(output PUBLIC ghost_image ghost_show PRIVATE ghost_io)
foreach(name IN ITEMS bake hold lamps warp)
  ghostlight_shader(ghost_output output_${name} ${name}.comp)
endforeach()

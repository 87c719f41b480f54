foreach(name IN ITEMS surfels probes gather_aim gather_temporal gather_spatial gather_blur mirror combine)
  ghostlight_shader(ghost_scene indirect_${name} indirect/${name}.comp)
endforeach()

foreach(name IN ITEMS noise clouds haze veil)
  ghostlight_shader(ghost_scene air_${name} air/${name}.comp)
endforeach()

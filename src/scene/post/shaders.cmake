foreach(name IN ITEMS occlusion reflect settle)
  ghostlight_shader(ghost_scene scene_${name} post/${name}.comp)
endforeach()

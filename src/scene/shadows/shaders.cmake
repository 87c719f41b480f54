ghostlight_raster_target(shadow SHADOW)
foreach(name IN ITEMS aim stale want allot wipe)
  ghostlight_shader(ghost_scene shadow_${name} shadows/${name}.comp)
endforeach()

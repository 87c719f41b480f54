# The rasteriser's passes for one of the targets in raster/target.glsl, with and without the test of masks.
function(ghostlight_raster_target name)
  ghostlight_shader(ghost_scene ${name}_instances raster/instances.comp ${ARGN})
  foreach(pass IN ITEMS meshlets blocks)
    ghostlight_shader(ghost_scene ${name}_${pass} raster/${pass}.comp ${ARGN})
    ghostlight_shader(ghost_scene ${name}_masked_${pass} raster/${pass}.comp MASKED ${ARGN})
  endforeach()
endfunction()

ghostlight_raster_target(opaque)
ghostlight_shader(ghost_scene large_vertex raster/large.vert)
ghostlight_shader(ghost_scene opaque_fragment raster/large.frag)
ghostlight_shader(ghost_scene opaque_masked_fragment raster/large.frag MASKED)
ghostlight_shader(ghost_scene depth_pyramid raster/pyramid.comp)

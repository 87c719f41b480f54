ghostlight_shader(ghost_shader frame_bare spirv/frame.comp)
ghostlight_shader(ghost_shader frame_count spirv/frame.comp COUNT)
ghostlight_shader(ghost_shader frame_clock spirv/frame.comp CLOCK)
foreach(kernel import show carry carry_words renew)
  ghostlight_shader(ghost_shader effect_${kernel} run/${kernel}.comp)
endforeach()

find_package(SPIRV-Tools-opt REQUIRED)
target_link_libraries(ghost_shader PRIVATE SPIRV-Tools-opt)

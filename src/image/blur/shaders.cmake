ghostlight_shader(ghost_image blur_line ${CMAKE_CURRENT_LIST_DIR}/line.comp)
ghostlight_shader(ghost_image blur_reduce ${CMAKE_CURRENT_LIST_DIR}/reduce.comp)
ghostlight_shader(ghost_image blur_enlarge ${CMAKE_CURRENT_LIST_DIR}/enlarge.comp)

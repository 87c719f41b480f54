ghostlight_shader(ghost_image resample ${CMAKE_CURRENT_LIST_DIR}/resample.comp)

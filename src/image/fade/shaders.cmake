ghostlight_shader(ghost_image fade ${CMAKE_CURRENT_LIST_DIR}/fade.comp)

ghostlight_shader(ghost_image load_burn ${CMAKE_CURRENT_LIST_DIR}/burn.comp)

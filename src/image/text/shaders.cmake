ghostlight_shader(ghost_image text_draw ${CMAKE_CURRENT_LIST_DIR}/draw.comp)

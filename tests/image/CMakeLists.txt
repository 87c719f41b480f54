ghostlight_test(image ghost_image ghost_shader)

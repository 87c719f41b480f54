ghostlight_test(shader ghost_shader)

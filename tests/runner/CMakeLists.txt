ghostlight_test(runner ghost_shader)

ghostlight_test(wgsl ghost_shader)

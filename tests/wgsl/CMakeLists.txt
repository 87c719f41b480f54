ghostlight_test(wgsl ghost_shader)
add_dependencies(test_wgsl ghostlight)

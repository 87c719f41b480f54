ghostlight_test(runner ghost_shader)
add_dependencies(test_runner ghostlight)

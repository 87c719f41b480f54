ghostlight_test(scene ghost_scene)
add_dependencies(test_scene ghostlight)

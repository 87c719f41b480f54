ghostlight_test(examples ghost_io)
add_dependencies(test_examples ghostlight)

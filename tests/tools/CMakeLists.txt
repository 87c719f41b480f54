ghostlight_test(tools ghost_io)
add_dependencies(test_tools ghostlight)

ghostlight_test(guard ghost_engine)
add_dependencies(test_guard ghostlight)

ghostlight_test(host ghost_keeper)
add_dependencies(test_host ghostlight)

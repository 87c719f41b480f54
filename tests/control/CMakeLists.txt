ghostlight_test(control ghost_io)
add_dependencies(test_control ghostlight-midi)

ghostlight_test(window ghost_io ${XCB})
add_dependencies(test_window ghostlight)

ghostlight_test(window ghost_engine ${XCB})
target_sources(test_window PRIVATE ../loss/faulty.cpp)
add_dependencies(test_window ghostlight fault_layer)

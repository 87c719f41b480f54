ghostlight_test(solver ghost_engine)
target_sources(test_solver PRIVATE ../loss/faulty.cpp)
add_dependencies(test_solver ghostlight fault_layer)

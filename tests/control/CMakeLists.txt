ghostlight_test(control ghost_engine)
target_sources(test_control PRIVATE ../host/playing.cpp)
add_dependencies(test_control ghostlight)

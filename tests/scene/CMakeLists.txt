ghostlight_test(scene ghost_engine)
target_sources(test_scene PRIVATE ../loss/faulty.cpp)
add_dependencies(test_scene ghostlight fault_layer)

ghostlight_test(jolt ghost_engine ghost_physics)
target_sources(test_jolt PRIVATE ../scene/studio.cpp ../loss/faulty.cpp)
add_dependencies(test_jolt ghostlight fault_layer)

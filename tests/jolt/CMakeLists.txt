ghostlight_test(jolt ghost_engine ghost_physics)
target_sources(test_jolt PRIVATE ../scene/studio.cpp)
add_dependencies(test_jolt ghostlight)

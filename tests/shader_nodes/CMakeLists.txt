ghostlight_test(shader_nodes ghost_engine)
target_sources(test_shader_nodes PRIVATE ../loss/faulty.cpp)
add_dependencies(test_shader_nodes ghostlight fault_layer)

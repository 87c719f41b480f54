find_package(nlohmann_json REQUIRED)
ghostlight_test(scenarios ghost_io nlohmann_json::nlohmann_json)
add_dependencies(test_scenarios ghostlight)

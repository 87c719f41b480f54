find_package(nlohmann_json REQUIRED)
ghostlight_test(show ghost_show nlohmann_json::nlohmann_json)

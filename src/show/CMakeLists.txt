find_package(simdjson REQUIRED)
ghostlight_library(show PUBLIC ghost_base PRIVATE simdjson::simdjson)

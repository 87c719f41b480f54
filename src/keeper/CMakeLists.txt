find_package(SDL3 REQUIRED)
ghostlight_library(keeper PUBLIC ghost_engine PRIVATE SDL3::SDL3)

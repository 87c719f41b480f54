ghostlight_library(clock PUBLIC ghost_graph)
ghostlight_system_library(ghost_clock ltc)
add_subdirectory(link/program)

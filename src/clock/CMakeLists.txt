ghostlight_library(clock PUBLIC ghost_graph)

ghostlight_library(nodes PUBLIC ghost_graph)

ghostlight_library(graph PUBLIC ghost_show)

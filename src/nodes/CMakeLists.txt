ghostlight_library(nodes PUBLIC ghost_control ghost_graph PRIVATE ghost_image ghost_io)

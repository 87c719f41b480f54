ghostlight_library(control PUBLIC ghost_graph ghost_io)

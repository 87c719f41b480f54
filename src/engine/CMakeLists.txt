ghostlight_library(engine PUBLIC ghost_clock ghost_guard ghost_nodes ghost_image ghost_io ghost_shader ghost_video ghost_output)
ghostlight_shader(ghost_engine still still.comp)
ghostlight_shader(ghost_engine thumbnail watch/thumbnail.comp)

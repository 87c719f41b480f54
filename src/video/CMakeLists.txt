ghostlight_library(video PUBLIC ghost_base PRIVATE ghost_image ghost_io)
add_subdirectory(helper/program)

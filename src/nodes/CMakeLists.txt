ghostlight_library(nodes PUBLIC ghost_control ghost_graph PRIVATE ghost_image ghost_io ghost_shader)
find_library(LUA lua REQUIRED)
target_link_libraries(ghost_nodes PRIVATE ${LUA})

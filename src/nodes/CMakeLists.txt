ghostlight_library(nodes PUBLIC ghost_control ghost_graph PRIVATE ghost_image ghost_io ghost_shader ghost_video)
find_library(LUA lua REQUIRED)
target_link_libraries(ghost_nodes PRIVATE ${LUA})
target_include_directories(ghost_nodes PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(ghost_nodes PRIVATE ${CMAKE_DL_LIBS})
target_link_libraries(ghost_nodes INTERFACE $<LINK_ONLY:ghost_physics>) # Its shaders, and the scene's, are their own.

find_package(assimp REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ghostlight-models ${sources})
target_link_libraries(ghostlight-models PRIVATE ghost_scene assimp::assimp)

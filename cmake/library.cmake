# ghostlight_library(NAME [PUBLIC libraries...] [PRIVATE libraries...])
# Makes ghost_NAME from the calling folder's sources. A file named *_main.cpp is a program's and is left out.
function(ghostlight_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "_main\\.cpp$")
  add_library(ghost_${name} STATIC ${sources})
  target_include_directories(ghost_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(ghost_${name} ${ARGN})
endfunction()

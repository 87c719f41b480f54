# ghostlight_library(NAME [PUBLIC libraries...] [PRIVATE libraries...])
# Makes ghost_NAME from the calling folder's sources. A file named *_main.cpp, or in a folder named program, is a
# program's and is left out.
function(ghostlight_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(FILTER sources EXCLUDE REGEX "_main\\.cpp$|/program/")
  add_library(ghost_${name} STATIC ${sources})
  target_include_directories(ghost_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(ghost_${name} ${ARGN})
endfunction()

# ghostlight_system_library(TARGET NAME) links the distribution's libNAME, which conda-forge lacks. Its headers come
# after the toolchain's own, and so cannot stand in for the C library's.
function(ghostlight_system_library target name)
  find_library(system_${name} ${name} PATHS /usr/lib/x86_64-linux-gnu /usr/lib64 /usr/lib NO_DEFAULT_PATH REQUIRED)
  target_compile_options(${target} PRIVATE "SHELL:-idirafter /usr/include")
  # As a flag, or CMake would put that folder first on the run path, with its older libstdc++.
  target_link_libraries(${target} PRIVATE -Wl,${system_${name}})
endfunction()

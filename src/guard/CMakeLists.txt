ghostlight_library(guard PUBLIC ghost_show)

set(GHOSTLIGHT_TRACY "" CACHE PATH "Where Tracy's client is installed, to build with it (see tools/tracy/install)")
if(GHOSTLIGHT_TRACY)
  find_library(tracy_client TracyClient PATHS ${GHOSTLIGHT_TRACY}/lib NO_DEFAULT_PATH NO_CACHE REQUIRED)
  # For one file alone, so that trying the option rebuilds nothing else.
  set_source_files_properties(trace.cpp PROPERTIES COMPILE_DEFINITIONS "TRACY_ENABLE;TRACY_IMPORTS"
                                                   COMPILE_OPTIONS "-isystem${GHOSTLIGHT_TRACY}/include/tracy")
  target_link_libraries(ghost_guard PRIVATE ${tracy_client})
endif()

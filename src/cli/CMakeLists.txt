find_package(CLI11 REQUIRED)
ghostlight_library(cli PUBLIC ghost_keeper)
set_source_files_properties(bench/clock_signals.cpp PROPERTIES COMPILE_OPTIONS "-idirafter;/usr/include") # For libltc.
add_executable(ghostlight ghostlight_main.cpp)
target_link_libraries(ghostlight PRIVATE ghost_cli CLI11::CLI11)
target_compile_definitions(ghostlight PRIVATE GHOSTLIGHT_VERSION="${PROJECT_VERSION}")
add_dependencies(ghostlight ghostlight-jolt ghostlight-link ghostlight-midi ghostlight-models ghostlight-sandbox)
add_dependencies(ghostlight ghostlight-text ghostlight-video)

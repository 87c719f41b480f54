find_package(libdeflate REQUIRED)
ghostlight_library(io PUBLIC ghost_base PRIVATE libdeflate::libdeflate_shared)
add_subdirectory(midi/program)

find_package(SDL3 REQUIRED)
target_link_libraries(ghost_io PRIVATE SDL3::SDL3)

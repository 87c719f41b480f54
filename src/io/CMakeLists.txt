find_package(libdeflate REQUIRED)
find_package(libjpeg-turbo REQUIRED)
ghostlight_library(io PUBLIC ghost_base PRIVATE libdeflate::libdeflate_shared libjpeg-turbo::jpeg)
add_subdirectory(midi/program)

find_package(SDL3 REQUIRED)
target_link_libraries(ghost_io PRIVATE SDL3::SDL3)
ghostlight_system_library(ghost_io lo)

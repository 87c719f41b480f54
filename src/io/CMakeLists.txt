find_package(libdeflate REQUIRED)
find_package(libjpeg-turbo REQUIRED)
ghostlight_library(io PUBLIC ghost_base PRIVATE libdeflate::libdeflate_shared libjpeg-turbo::jpeg)
add_subdirectory(midi/program)

ghostlight_system_library(ghost_io lo)
ghostlight_system_library(ghost_io kissfft-float)

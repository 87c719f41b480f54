find_package(libdeflate REQUIRED)
ghostlight_library(io PUBLIC ghost_base PRIVATE libdeflate::libdeflate_shared)
add_subdirectory(midi/program)

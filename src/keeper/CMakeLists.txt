find_package(SDL3 REQUIRED)
find_library(XCB_RANDR xcb-randr REQUIRED)
ghostlight_library(keeper PUBLIC ghost_engine PRIVATE SDL3::SDL3 ${XCB} ${XCB_RANDR})
set_source_files_properties(mcp/results.cpp PROPERTIES COMPILE_DEFINITIONS GHOSTLIGHT_VERSION="${PROJECT_VERSION}")
# cpp-httplib is used as a bare header: its CMake target would load OpenSSL and zstd at every start of the program.

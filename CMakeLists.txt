cmake_minimum_required(VERSION 3.29)
project(ghostlight VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # clang-tidy rejects the scanner's flags
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -g1 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers -Werror)
# No fused multiply-add, so that a show gives the same bits on every processor and in every kernel variant.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math)
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>) # At -O2, GCC otherwise leaves most loops scalar.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_compile_options(-march=x86-64-v2)
endif()
add_link_options(LINKER:--as-needed)

include(cmake/library.cmake)

# A library may include only those before it.
set(GHOSTLIGHT_LAYERS base show graph clock guard gpu shader io control image output video scene physics nodes engine keeper cli editor)
foreach(layer IN LISTS GHOSTLIGHT_LAYERS)
  add_subdirectory(src/${layer})
endforeach()

add_subdirectory(bench/bare)
include(cmake/install.cmake)

enable_testing()
add_subdirectory(tests)

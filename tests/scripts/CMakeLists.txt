ghostlight_test(scripts ghost_nodes)
target_sources(test_scripts PRIVATE ../host/playing.cpp)
target_include_directories(test_scripts PRIVATE ../host)
find_library(LUA lua REQUIRED)
target_link_libraries(test_scripts PRIVATE ${LUA})
add_dependencies(test_scripts ghostlight)

# Builds plugins/NAME.so beside the test, as C and as a user would.
function(test_plugin name source)
  set(library ${CMAKE_CURRENT_BINARY_DIR}/plugins/${name}.so)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/plugins)
  add_custom_command(OUTPUT ${library} DEPENDS ${source} ${PROJECT_SOURCE_DIR}/include/ghostlight_plugin.h
                     COMMAND ${CMAKE_CXX_COMPILER} -x c -std=c99 -Wall -Wextra -Wpedantic -Werror -shared -fPIC
                             -fvisibility=hidden -I ${PROJECT_SOURCE_DIR}/include ${ARGN} ${source} -o ${library})
  target_sources(test_scripts PRIVATE ${library})
endfunction()

test_plugin(automaton ${PROJECT_SOURCE_DIR}/examples/plugin/automaton.c)
test_plugin(unruly ${CMAKE_CURRENT_SOURCE_DIR}/plugins/unruly.c)

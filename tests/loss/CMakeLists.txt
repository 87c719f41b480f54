# The layer needs nothing of the build beside it, so that its folder can be copied to another machine.
add_library(fault_layer MODULE EXCLUDE_FROM_ALL layer/layer.cpp layer/rules.cpp)
find_package(Vulkan REQUIRED)
target_link_libraries(fault_layer PRIVATE Vulkan::Headers)
# It stays loaded between instances, so that it keeps count.
target_link_options(fault_layer PRIVATE -static-libstdc++ -static-libgcc LINKER:-z,nodelete LINKER:--exclude-libs,ALL)
set_target_properties(fault_layer PROPERTIES CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY layer)
configure_file(layer/fault_layer.json layer/fault_layer.json COPYONLY)

ghostlight_test(loss ghost_engine)
add_dependencies(test_loss ghostlight fault_layer)

ghostlight_test(guides ghost_engine ${XCB})
add_dependencies(test_guides ghostlight)
find_library(XCB_XTEST xcb-xtest REQUIRED)
target_link_libraries(test_guides PRIVATE ${XCB_XTEST})

ghostlight_test(mcp ghost_io)
add_dependencies(test_mcp ghostlight)

# ./dev test installs the clients of package.json and names their folder in GHOSTLIGHT_MCP_CLIENTS.
add_test(NAME mcp.official_clients
         COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/official_clients.mjs $<TARGET_FILE:ghostlight>)
set_tests_properties(mcp.official_clients PROPERTIES TIMEOUT 300
                     ENVIRONMENT "GHOSTLIGHT_VALIDATE=1;VK_ADD_LAYER_PATH=${VALIDATION_LAYER}")

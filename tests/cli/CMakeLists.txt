ghostlight_test(cli ghost_nodes ghost_io)
add_dependencies(test_cli ghostlight)

ghostlight_test(values ghost_nodes)

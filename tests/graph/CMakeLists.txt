ghostlight_test(graph ghost_nodes)

ghostlight_test(base)

find_package(PNG REQUIRED) # The independent reader and writer that ours are checked against.
ghostlight_test(io ghost_io PNG::PNG)

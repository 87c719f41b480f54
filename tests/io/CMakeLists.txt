find_package(PNG REQUIRED) # The independent reader and writer that ours are checked against.
find_package(libjpeg-turbo REQUIRED)
ghostlight_test(io ghost_io PNG::PNG libjpeg-turbo::jpeg)

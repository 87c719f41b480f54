find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(TBB REQUIRED)
ghostlight_library(base PUBLIC fmt::fmt PRIVATE spdlog::spdlog TBB::tbb)

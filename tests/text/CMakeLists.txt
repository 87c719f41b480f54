ghostlight_test(text ghost_engine)
target_sources(test_text PRIVATE ../perform/shows.cpp)
add_dependencies(test_text ghostlight)

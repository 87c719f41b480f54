ghostlight_test(clock ghost_cli ${XCB})
target_sources(test_clock PRIVATE ../host/playing.cpp)
set_source_files_properties(link_peer.cpp PROPERTIES COMPILE_OPTIONS "-idirafter;/usr/include;-g0"
                            COMPILE_DEFINITIONS "LINK_PLATFORM_LINUX=1;LINK_PLATFORM_UNIX=1")
add_dependencies(test_clock ghostlight)

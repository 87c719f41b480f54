find_library(SNDFILE sndfile REQUIRED) # Writes the files that are read.
ghostlight_test(audio ghost_cli ${SNDFILE})
add_dependencies(test_audio ghostlight)

# What a package holds. The component `minimal` runs on a machine's own GPU, `cpu_driver` adds lavapipe,
# `models` model import, `editor` the editor, `video` all that needs FFmpeg, and `cameras` what that needs for cameras.
find_program(PYTHON python REQUIRED)

# Installs files through tools/bundle.py. KIND is its option for them.
function(ghostlight_bundle component kind)
  list(JOIN ARGN "]] [[" files)
  install(CODE "execute_process(COMMAND [[${PYTHON}]] [[${PROJECT_SOURCE_DIR}/tools/bundle.py]] --strip [[${CMAKE_STRIP}]]
                  --prefix \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\" ${kind} [[${files}]] COMMAND_ERROR_IS_FATAL ANY)"
          COMPONENT ${component})
endfunction()

set(programs ghostlight ghostlight-midi ghostlight-sandbox ghostlight-bare-vulkan)
list(TRANSFORM programs PREPEND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/)
ghostlight_bundle(minimal --programs ${programs})
ghostlight_bundle(minimal --drivers ${PROJECT_BINARY_DIR}/lib/ghostlight/libghostlight-link.so)
ghostlight_bundle(minimal --drivers ${PROJECT_BINARY_DIR}/lib/ghostlight/libghostlight-jolt.so)
ghostlight_bundle(minimal --drivers ${PROJECT_BINARY_DIR}/lib/ghostlight/libghostlight-text.so)
file(GLOB fonts ${PROJECT_BINARY_DIR}/share/ghostlight/fonts/*)
ghostlight_bundle(minimal --fonts ${fonts})
ghostlight_bundle(minimal --drivers ${WGPU} ${PROJECT_BINARY_DIR}/lib/ghostlight/libvulkan-stand-in.so)
ghostlight_bundle(cpu_driver --drivers ${LAVAPIPE})
ghostlight_bundle(models --programs ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/ghostlight-models)
ghostlight_bundle(editor --programs ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/ghostlight-editor)
ghostlight_bundle(video --programs ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/ghostlight-video)
ghostlight_bundle(cameras --libraries ${AVDEVICE_BY_SONAME})
find_library(SNDFILE_BY_SONAME libsndfile.so.1 REQUIRED) # Loaded on demand.
ghostlight_bundle(minimal --drivers ${SNDFILE_BY_SONAME})

install(DIRECTORY include DESTINATION . COMPONENT minimal)
install(FILES LICENSE DESTINATION share/ghostlight COMPONENT minimal)
# The Link module is under the GPL, so its source goes with it.
install(FILES src/clock/link/module.hpp src/clock/link/program/link_module.cpp /usr/share/doc/ableton-link-dev/copyright
              /usr/share/common-licenses/GPL-2
        DESTINATION share/ghostlight/licences/ableton-link COMPONENT minimal)
install(FILES packaging/ghostlight@.service DESTINATION share/systemd/user COMPONENT minimal)
install(DIRECTORY examples DESTINATION share/ghostlight COMPONENT minimal)
install(DIRECTORY bench/peers DESTINATION share/ghostlight/bench COMPONENT minimal PATTERN __pycache__ EXCLUDE)

# The build tree has the package's layout, so a program finds these in one way.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/ghostlight)
foreach(folder IN ITEMS bench examples)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/ghostlight/${folder} SYMBOLIC)
endforeach()

find_package(glfw3 REQUIRED)
find_library(IMGUI imgui REQUIRED) # It links SDL2, so no program that uses SDL3 may have it.
ghostlight_library(editor PUBLIC ghost_engine ${IMGUI} PRIVATE glfw)
target_compile_definitions(ghost_editor PUBLIC IMGUI_DEFINE_MATH_OPERATORS PRIVATE GLFW_INCLUDE_NONE)
add_executable(ghostlight-editor editor_main.cpp)
target_link_libraries(ghostlight-editor PRIVATE ghost_editor)
add_dependencies(ghostlight-editor ghostlight)

# The welcome screen shows the manual's pictures of the examples.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/ghostlight)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs/pictures ${PROJECT_BINARY_DIR}/share/ghostlight/pictures SYMBOLIC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/pictures DESTINATION share/ghostlight COMPONENT editor)

set(fonts ${PROJECT_BINARY_DIR}/share/ghostlight/editor)
file(MAKE_DIRECTORY ${fonts})
foreach(font IN ITEMS OpenSans-Regular OpenSans-SemiBold SourceCodePro-Regular)
  find_file(font_${font} ${font}.ttf PATH_SUFFIXES fonts REQUIRED)
  file(CREATE_LINK ${font_${font}} ${fonts}/${font}.ttf SYMBOLIC)
  file(REAL_PATH ${font_${font}} real)
  install(FILES ${real} DESTINATION share/ghostlight/editor COMPONENT editor)
endforeach()

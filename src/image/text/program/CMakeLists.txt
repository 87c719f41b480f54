# Text is a module of its own, so that only a show that has some pays for loading its libraries.
add_library(ghostlight-text MODULE font.cpp fonts.cpp foundry.cpp outline.cpp paragraph.cpp script.cpp)
find_path(FREETYPE_HEADERS ft2build.h PATH_SUFFIXES freetype2 REQUIRED)
target_include_directories(ghostlight-text PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(ghostlight-text SYSTEM PRIVATE ${FREETYPE_HEADERS})
foreach(name IN ITEMS fontconfig freetype fribidi harfbuzz harfbuzz-raster)
  find_library(text_${name} ${name} REQUIRED)
  target_link_libraries(ghostlight-text PRIVATE ${text_${name}})
endforeach()
target_link_options(ghostlight-text PRIVATE LINKER:--no-undefined)
set_target_properties(ghostlight-text PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ghostlight)

# The fonts that every machine has, so that a show looks the same on all.
find_path(FONTS DejaVuSans.ttf PATHS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES fonts NO_DEFAULT_PATH REQUIRED)
set(folder ${PROJECT_BINARY_DIR}/share/ghostlight/fonts)
file(MAKE_DIRECTORY ${folder})
file(CREATE_LINK "${FONTS}/OpenSans[wdth,wght].ttf" ${folder}/OpenSans.ttf SYMBOLIC)
file(CREATE_LINK "${FONTS}/OpenSans-Italic[wdth,wght].ttf" ${folder}/OpenSans-Italic.ttf SYMBOLIC)
file(CREATE_LINK ${FONTS}/DejaVuSans.ttf ${folder}/DejaVuSans.ttf SYMBOLIC)

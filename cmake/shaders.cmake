# Shaders that are part of a program. Each function makes a header "shaders/NAME.hpp" that declares
# ghost::shaders::NAME, so a NAME is unique in the project. Includes are rooted at src/ and at the calling folder.

# Run as a script, this file writes the list for ghostlight_shader_texts.
if(CMAKE_SCRIPT_MODE_FILE)
  set(entries "")
  foreach(file IN LISTS FILES)
    file(READ ${file} text)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${ROOT})
    string(APPEND entries "{\"${file}\", R\"glsl(${text})glsl\"},\n")
  endforeach()
  file(WRITE ${OUTPUT} "${entries}")
  return()
endif()

find_program(GLSLANG glslang REQUIRED)

# Defines NAME, a TYPE made from ARGUMENTS, in which `data` is the array of ELEMENT that NAME.inc lists.
function(_ghostlight_embed target name type element arguments)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  file(CONFIGURE OUTPUT ${folder}/shaders/${name}.hpp CONTENT [[
#pragma once
#include "gpu/shader.hpp"
namespace ghost::shaders {
extern const ${type} ${name};
}
]])
  file(CONFIGURE OUTPUT ${folder}/shaders/${name}.cpp CONTENT [[
#include "shaders/${name}.hpp"
namespace ghost::shaders {
static constexpr ${element} data[] = {
#include "shaders/${name}.inc"
};
const ${type} ${name}(${arguments});
}
]])
  target_sources(${target} PRIVATE ${folder}/shaders/${name}.cpp ${folder}/shaders/${name}.inc)
  target_include_directories(${target} PUBLIC ${folder})
endfunction()

# ghostlight_shader(TARGET NAME SOURCE [MACRO[=VALUE]...])
# Compiles a .comp, .vert or .frag file into the gpu::Shader NAME. Call it again with other macros for a variant.
function(ghostlight_shader target name source)
  cmake_path(ABSOLUTE_PATH source)
  list(TRANSFORM ARGN PREPEND -D OUTPUT_VARIABLE macros)
  set(words ${CMAKE_CURRENT_BINARY_DIR}/generated/shaders/${name}.inc)
  add_custom_command(
    OUTPUT ${words}
    COMMAND ${GLSLANG} --quiet --target-env vulkan1.3 -I${PROJECT_SOURCE_DIR}/src -I${CMAKE_CURRENT_SOURCE_DIR}
            ${macros} --depfile ${words}.d -x -o ${words} ${source}
    DEPENDS ${source}
    DEPFILE ${words}.d
    COMMENT "Compiling shader ${name}"
    VERBATIM)
  _ghostlight_embed(${target} ${name} gpu::Shader std::uint32_t "\"${name}\", data")
endfunction()

# ghostlight_shader_texts(TARGET NAME FILES...)
# Embeds GLSL files as they are, for compiling at run time, in the std::span<const gpu::ShaderText> NAME.
function(ghostlight_shader_texts target name)
  set(files "")
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    list(APPEND files ${file})
  endforeach()
  set(entries ${CMAKE_CURRENT_BINARY_DIR}/generated/shaders/${name}.inc)
  add_custom_command(
    OUTPUT ${entries}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DROOT=${PROJECT_SOURCE_DIR}/src -DOUTPUT=${entries}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMENT "Embedding shader texts ${name}"
    VERBATIM)
  _ghostlight_embed(${target} ${name} "std::span<const gpu::ShaderText>" gpu::ShaderText data)
endfunction()

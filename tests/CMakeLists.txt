find_package(GTest REQUIRED)
find_library(RAPIDCHECK rapidcheck REQUIRED)
find_library(XCB xcb REQUIRED)
find_path(VALIDATION_LAYER VkLayer_khronos_validation.json PATH_SUFFIXES share/vulkan/explicit_layer.d REQUIRED)
include(GoogleTest)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_compile_options(-O0) # The tests' own code is quicker to run than to optimise.
add_custom_target(tests)
# A link rather than a definition, so that the objects do not depend on where the checkout is.
file(CREATE_LINK ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/source SYMBOLIC)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC EXCLUDE_FROM_ALL ${support})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC ghost_graph ghost_io GTest::gmock ${RAPIDCHECK} PRIVATE ${XCB})
target_link_libraries(test_support PRIVATE -Wl,${system_jack})
set_source_files_properties(support/jack.cpp PROPERTIES COMPILE_OPTIONS "-idirafter;/usr/include")
set_source_files_properties(support/main.cpp PROPERTIES COMPILE_DEFINITIONS VALIDATION_LAYER="${VALIDATION_LAYER}")

# ghostlight_test(NAME libraries...) makes test_NAME from the calling folder's sources.
function(ghostlight_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(test_${name} PRIVATE test_support ${ARGN})
  add_dependencies(tests test_${name})
  if(ARGN MATCHES "ghost_(shader|image|nodes|engine|keeper|cli)") # These start the sandbox.
    add_dependencies(test_${name} ghostlight-sandbox)
  endif()
  gtest_discover_tests(test_${name} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 300)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

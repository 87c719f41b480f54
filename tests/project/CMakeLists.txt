# Tests of the project's own rules and scripts.
foreach(name IN ITEMS dev include_order tidy)
  add_test(NAME project.${name} COMMAND ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(project.${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tools")
endforeach()

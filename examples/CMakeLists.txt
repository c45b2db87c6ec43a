# The examples, each built as an outside program would be, and run as a test.
if(EMSCRIPTEN)
  add_subdirectory(web)
  return()
endif()

glpick_generate_glad(example_glad API gl:core=3.3)

function(glpick_add_example name)
  cmake_parse_arguments(arg "" "" "LINK" ${ARGN})
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE glpick::glpick ${arg_LINK})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  glpick_warnings(${name})
endfunction()

glpick_add_example(headless_test LINK glpick::headless example_glad)
add_test(NAME example.headless_test COMMAND headless_test)

# A cross build of the libraries alone has no cglm.
if(GLPICK_CLI OR NOT CMAKE_CROSSCOMPILING)
  glpick_require(cglm HEADER cglm/cglm.h PACKAGE libcglm-dev)
  glpick_add_example(skinned_hover LINK glpick::headless example_glad glpick_dep::cglm m)
  add_test(NAME example.skinned_hover COMMAND skinned_hover)
endif()

glpick_add_example(select_mode)
add_test(NAME example.select_mode COMMAND select_mode)
set_tests_properties(example.select_mode PROPERTIES PASS_REGULAR_EXPRESSION "^2 hits: .1. .1,2,3.\n$")

if(GLPICK_VIEWER)
  glpick_add_example(first_pick LINK glpick_dep::glfw example_glad)
  glpick_add_python_test(example.first_pick ${PROJECT_SOURCE_DIR}/tests/examples/test_first_pick.py
                         FIRST_PICK=$<TARGET_FILE:first_pick>)
endif()

if(GLPICK_CLI)
  glpick_add_python_test(example.lift_mask ${PROJECT_SOURCE_DIR}/tests/examples/test_lift_mask.py)
endif()

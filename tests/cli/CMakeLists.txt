foreach(name batch camera pick render scene_files select usage)
  glpick_add_python_test(cli.${name} ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
endforeach()

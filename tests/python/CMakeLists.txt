# Under AddressSanitizer, Python needs its runtime loaded first, and never frees its own memory.
set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/tests/cli:${PROJECT_SOURCE_DIR}/tests/viewer)
if(GLPICK_SANITIZE MATCHES address)
  set(runtime libasan.so)
  if(CMAKE_C_COMPILER_ID STREQUAL Clang)
    set(runtime libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so)
  endif()
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=${runtime}
                  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(APPEND environment LD_PRELOAD=${runtime} LSAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc)
endif()

set(names cameras contexts maps picks random_calls recipes scenes selections)
if(GLPICK_VIEWER)
  list(APPEND names view)
endif()
foreach(name IN LISTS names)
  glpick_add_python_test(python.${name} ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py ${environment})
endforeach()

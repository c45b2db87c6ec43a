# Each released client is built against its own headers and against today's, and both run on
# today's shared libraries.
file(GLOB releases LIST_DIRECTORIES true ${CMAKE_CURRENT_SOURCE_DIR}/released/*)
foreach(folder IN LISTS releases)
  get_filename_component(release ${folder} NAME)
  foreach(headers released current)
    set(client client_${release}_${headers})
    add_executable(${client} ${folder}/client.c)
    if(headers STREQUAL released)
      target_include_directories(${client} BEFORE PRIVATE ${folder})
    endif()
    target_link_libraries(${client} PRIVATE glpick::formats glpick::headless m)
    set_target_properties(${client} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    glpick_warnings(${client})
    add_test(NAME compatibility.${release}.${headers} COMMAND ${client} ${PROJECT_SOURCE_DIR}/assets/cube.obj)
  endforeach()
endforeach()

glpick_add_python_test(compatibility.headers ${CMAKE_CURRENT_SOURCE_DIR}/test_headers.py
                       CC=${CMAKE_C_COMPILER} LIBRARIES=$<TARGET_FILE_DIR:glpick::glpick>)
glpick_add_python_test(docs.embedding ${CMAKE_CURRENT_SOURCE_DIR}/test_snippets.py
                       CC=${CMAKE_C_COMPILER} LIBRARIES=$<TARGET_FILE_DIR:glpick::glpick>
                       SANITIZE=${GLPICK_SANITIZE})

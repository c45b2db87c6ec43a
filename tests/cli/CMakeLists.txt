foreach(name batch camera camera_mistakes editing empty_pictures export pick render scene_files
             select sets surface_maps usage)
  glpick_add_python_test(cli.${name} ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
endforeach()
list(JOIN codec_libraries " " codecs)
glpick_add_python_test(cli.compressed ${CMAKE_CURRENT_SOURCE_DIR}/test_compressed.py "CODECS=${codecs}")
glpick_add_python_test(cli.osmesa ${CMAKE_CURRENT_SOURCE_DIR}/test_osmesa.py OSMESA)
glpick_add_python_test(tools.install_packages ${PROJECT_SOURCE_DIR}/tests/tools/test_install_packages.py)
if(GLPICK_VIEWER)
  # Closing the display unloads the GL driver, and what its globals held then looks leaked.
  glpick_add_python_test(cli.hidden_window ${CMAKE_CURRENT_SOURCE_DIR}/test_hidden_window.py
                         LSAN_OPTIONS=detect_leaks=0)
endif()

find_library(GLPICK_REAL_EGL libEGL.so.1 DOC "The EGL that the tests' mock passes its calls to")
add_library(mock_egl MODULE mock_egl.c)
target_compile_definitions(mock_egl PRIVATE REAL_EGL="${GLPICK_REAL_EGL}")
target_link_libraries(mock_egl PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(mock_egl PROPERTIES OUTPUT_NAME EGL SUFFIX .so.1
                                          LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock)
glpick_warnings(mock_egl)
glpick_add_python_test(cli.gpus ${CMAKE_CURRENT_SOURCE_DIR}/test_gpus.py
                       MOCK_EGL=$<TARGET_FILE_DIR:mock_egl>)

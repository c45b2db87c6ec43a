glpick_add_test(drag SOURCES test_drag.c LINK test_support glpick::formats)
target_compile_definitions(test_drag PRIVATE _XOPEN_SOURCE=700)

add_library(test_editor_fixture STATIC editor_fixture.c frame_fixture.c)
target_compile_definitions(test_editor_fixture PUBLIC _XOPEN_SOURCE=700 PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_editor_fixture PUBLIC glpick_editor test_support)
glpick_warnings(test_editor_fixture)
foreach(name selecting editing files result sets landmarks inspecting widgets pixels shading outliers)
  glpick_add_test(viewer_${name} SOURCES test_${name}.c LINK test_editor_fixture)
endforeach()

# The renderer needs desktop OpenGL, so it is not run on ES. Without a setting, the context is EGL.
target_link_libraries(test_viewer_pixels PRIVATE glpick_stb)
glpick_test_on_driver(viewer_pixels osmesa)
glpick_test_on_driver(viewer_shading osmesa)
# softpipe is slow, so it draws only what `glpick render` does.
glpick_test_on_driver(viewer_pixels softpipe render_*)

# Closing the display unloads the GL driver, and what the driver's globals held then looks leaked.
# The tests above check everything but window.c for leaks.
foreach(name window jobs)
  glpick_add_python_test(viewer_${name} ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py LSAN_OPTIONS=detect_leaks=0)
endforeach()
